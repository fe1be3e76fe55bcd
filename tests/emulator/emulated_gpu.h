// A GPU made of the emulated grid and host memory.
//
// It is as unforgiving as it can be made: new memory is NaN, a stream does nothing until it is waited for,
// and a copy must lie within memory that the GPU allocated.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "cuda/gpu.h"

namespace metarnn::gpu {

class EmulatedGpu final : public Gpu {
 public:
  std::string description() const override { return "emulated GPU"; }
  std::shared_ptr<void> allocate(Memory memory, size_t bytes) const override;
  std::unique_ptr<Stream> open_stream() const override;

  size_t launches(Kernel kernel) const { return launches_[static_cast<size_t>(kernel)]; }
  size_t peak_device_bytes() const;

 private:
  class EmulatedStream;
  struct Allocation {
    Memory memory;
    size_t bytes;
  };

  // Throws unless the bytes lie within one allocation.
  Memory memory_at(const void* address, size_t bytes) const;

  mutable std::mutex mutex_;
  mutable std::map<uintptr_t, Allocation> allocations_;
  mutable size_t device_bytes_ = 0;
  mutable size_t peak_device_bytes_ = 0;
  mutable std::atomic<size_t> launches_[static_cast<size_t>(kLastKernel) + 1]{};
};

}  // namespace metarnn::gpu
