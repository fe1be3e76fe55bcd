// One GPU, as far as scoring needs it: memory, and streams of copies, kernels and matrix products.
// runtime.cu implements this on CUDA, in a module; the tests implement it on an emulated grid. Nothing else
// in this folder needs more than the standard library. Every failure is a std::runtime_error.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "cuda/kernels/arguments.h"

namespace metarnn::gpu {

struct Launch {
  Kernel kernel;
  size_t blocks;
  size_t threads;
  size_t extra_shared_bytes = 0;  // after the kernel's own Shared
};

// result [rows, outputs] = values [rows, inputs] x transposed weights [outputs, inputs], summed in float32.
struct Product {
  const void* values;
  const void* weights;
  float* result;
  size_t rows;
  size_t inputs;
  size_t outputs;
  bool is_float16 = false;  // the values and weights; otherwise float32
  bool accumulates = false;
};

// Work runs in order, some time before wait() returns. Used by one thread at a time.
class Stream {
 public:
  virtual ~Stream() = default;
  // Both ends are memory from Gpu::allocate.
  virtual void copy(void* to, const void* from, size_t bytes) = 0;
  virtual void launch(const Launch& launch, std::span<const std::byte> arguments) = 0;
  virtual void multiply(const Product& product) = 0;
  virtual void wait() = 0;
};

template <typename Arguments>
void launch(Stream& stream, const Launch& grid, const Arguments& arguments) {
  stream.launch(grid, std::as_bytes(std::span(&arguments, 1)));
}

enum class Memory : uint8_t { device, pinned };

// Thread-safe.
class Gpu {
 public:
  virtual ~Gpu() = default;
  // "cuda:0, NVIDIA H100 80GB HBM3, sm_90, 132 multiprocessors, 85 GB"
  virtual std::string description() const = 0;
  // Aligned to 256 bytes.
  virtual std::shared_ptr<void> allocate(Memory memory, size_t bytes) const = 0;
  virtual std::unique_ptr<Stream> open_stream() const = 0;
};

}  // namespace metarnn::gpu

// The module's entry points. Each throws, with the reason, where there is no GPU or that one is not usable.
extern "C" int metarnn_count_gpus();
extern "C" metarnn::gpu::Gpu* metarnn_open_gpu(int index);
