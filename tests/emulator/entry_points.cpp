// Stands in for the CUDA module, so that the harness of scripts/gpu-check runs on the emulated grid.
#include "tests/emulator/emulated_gpu.h"

metarnn::gpu::Gpu* metarnn_open_gpu(int /*index*/) {
  return new metarnn::gpu::EmulatedGpu;
}
