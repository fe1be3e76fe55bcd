// Finding the GPUs that --device asks for, through the CUDA module.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cuda/gpu.h"

namespace metarnn {

// The GPUs of one machine. Both calls throw std::runtime_error with the reason why there are none, or why
// that one cannot be used.
class GpuDriver {
 public:
  virtual ~GpuDriver() = default;
  virtual int count() const = 0;
  virtual std::shared_ptr<const gpu::Gpu> open(int index) const = 0;
};

// This machine's. It loads nothing until it is called, and no CUDA library unless there is a driver.
const GpuDriver& cuda_driver();

struct ChosenGpus {
  std::vector<std::shared_ptr<const gpu::Gpu>> gpus;  // none for the CPU
  std::string why_none;                               // where `auto` found none
};

// `choice` is as for open_device.
ChosenGpus choose_gpus(std::string_view choice, const GpuDriver& driver = cuda_driver());

}  // namespace metarnn
