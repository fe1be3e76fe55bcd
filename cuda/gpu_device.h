// Scoring on one GPU.
//
// A lane owns only pinned host memory. To score, it borrows one of a few streams with their device memory, so
// one block's copy overlaps another's kernel while other threads read and write, and the GPU's memory does
// not grow with the number of threads.
#pragma once

#include <memory>

#include "core/model/scorer.h"
#include "cuda/budget.h"
#include "cuda/gpu.h"

namespace metarnn::gpu {

// One-layer missense models take the fused kernel unless `general` forces the path that serves every shape.
// `without_fallback` is `fastest` for checks: a block that the fused kernel declines is an error, where the
// general path would hide a broken kernel.
enum class GpuPath : uint8_t { fastest, general, without_fallback };

// Its scorers may outlive it.
std::unique_ptr<Device> gpu_device(std::shared_ptr<const Gpu> gpu, GpuPath path = GpuPath::fastest,
                                   const Budget& budget = {});

}  // namespace metarnn::gpu
