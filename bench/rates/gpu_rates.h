// A GPU's limits, and its kernels' speed with the data resident. Standard library only, for
// scripts/gpu-check.
#pragma once

#include <memory>

#include "bench/rates/timing.h"
#include "cuda/gpu.h"

namespace metarnn::bench {

Limits gpu_limits(const gpu::Gpu& gpu, const Effort& effort);

// The kernel's rate comes from scoring once as any caller would, and then timing the same kernels and
// products again without the copies.
Rates gpu_rates(const std::shared_ptr<const gpu::Gpu>& gpu, const Model& model, const Workload& workload,
                const Effort& effort);

}  // namespace metarnn::bench
