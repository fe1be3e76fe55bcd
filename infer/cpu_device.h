// Scoring on the CPU, with the widest SIMD instructions that it has.
#pragma once

#include <memory>

#include "core/model/scorer.h"

namespace metarnn {

// One-layer missense models take the fused kernel unless `general` forces the path that serves every shape.
enum class CpuPath : uint8_t { fastest, general };

std::unique_ptr<Device> cpu_device(CpuPath path = CpuPath::fastest);

}  // namespace metarnn
