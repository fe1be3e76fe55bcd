// The GPUs that tests run on.
#pragma once

#include "infer/gpus.h"
#include "tests/emulator/emulated_gpu.h"

namespace metarnn::test {

inline std::shared_ptr<const gpu::Gpu> emulated_gpu() {
  return std::make_shared<gpu::EmulatedGpu>();
}

// Null where this machine has none.
inline std::shared_ptr<const gpu::Gpu> real_gpu() {
  const ChosenGpus chosen = choose_gpus("auto");
  return chosen.gpus.empty() ? nullptr : chosen.gpus.front();
}

}  // namespace metarnn::test
