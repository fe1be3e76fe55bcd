#include "tests/emulator/emulated_gpu.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <new>
#include <stdexcept>
#include <utility>
#include <vector>

#include "cuda/half.h"
#include "cuda/kernels/kernels.h"
#include "tests/emulator/grid.h"

namespace metarnn::gpu {
namespace {

constexpr std::align_val_t kAlignment{256};

void run_product(const Product& product) {
  const auto at = [&](const void* matrix, size_t index) {
    return product.is_float16 ? from_half(static_cast<const Half*>(matrix)[index])
                              : static_cast<const float*>(matrix)[index];
  };
  std::vector<float> transposed(product.inputs * product.outputs);
  for (size_t output = 0; output < product.outputs; ++output) {
    for (size_t k = 0; k < product.inputs; ++k) {
      transposed[k * product.outputs + output] = at(product.weights, output * product.inputs + k);
    }
  }
  for (size_t row = 0; row < product.rows; ++row) {
    const std::span<float> sums(product.result + row * product.outputs, product.outputs);
    if (!product.accumulates) std::ranges::fill(sums, 0);
    for (size_t k = 0; k < product.inputs; ++k) {
      const float value = at(product.values, row * product.inputs + k);
      const float* weights = &transposed[k * product.outputs];
      for (size_t output = 0; output < sums.size(); ++output) sums[output] += value * weights[output];
    }
  }
}

}  // namespace

class EmulatedGpu::EmulatedStream final : public Stream {
 public:
  explicit EmulatedStream(const EmulatedGpu& gpu) : gpu_(gpu) {}

  void copy(void* to, const void* from, size_t bytes) override {
    waiting_.emplace_back([=, this] {
      const Memory target = gpu_.memory_at(to, bytes);
      if (gpu_.memory_at(from, bytes) == Memory::pinned && target == Memory::pinned) {
        throw std::logic_error("a copy that does not involve the GPU");
      }
      std::memcpy(to, from, bytes);
    });
  }

  void launch(const Launch& launch, std::span<const std::byte> bytes) override {
    ++gpu_.launches_[static_cast<size_t>(launch.kernel)];
    visit_kernel(launch.kernel, [&]<typename K>(std::type_identity<K>) {
      typename K::Arguments arguments{};
      if (bytes.size() != sizeof arguments || launch.threads > K::kThreads) {
        throw std::logic_error("a launch that does not fit its kernel");
      }
      std::memcpy(&arguments, bytes.data(), sizeof arguments);
      waiting_.emplace_back([=] {
        run_grid(launch.blocks, launch.threads, sizeof(typename K::Shared) + launch.extra_shared_bytes,
                 [&](void* shared) { K::run(arguments, *static_cast<typename K::Shared*>(shared)); });
      });
    });
  }

  void multiply(const Product& product) override {
    waiting_.emplace_back([=, this] {
      const size_t row_bytes = product.inputs * (product.is_float16 ? sizeof(Half) : sizeof(float));
      if (gpu_.memory_at(product.values, product.rows * row_bytes) != Memory::device ||
          gpu_.memory_at(product.weights, product.outputs * row_bytes) != Memory::device ||
          gpu_.memory_at(product.result, product.rows * product.outputs * sizeof(float)) != Memory::device) {
        throw std::logic_error("a product of host memory");
      }
      run_product(product);
    });
  }

  void wait() override {
    for (const std::function<void()>& work : std::exchange(waiting_, {})) work();
  }

 private:
  const EmulatedGpu& gpu_;
  std::vector<std::function<void()>> waiting_;
};

std::shared_ptr<void> EmulatedGpu::allocate(Memory memory, size_t bytes) const {
  void* address = operator new(bytes, kAlignment);
  std::memset(address, 0xff, bytes);
  const size_t on_device = memory == Memory::device ? bytes : 0;
  const std::lock_guard lock(mutex_);
  allocations_[reinterpret_cast<uintptr_t>(address)] = {memory, bytes};
  peak_device_bytes_ = std::max(peak_device_bytes_, device_bytes_ += on_device);
  return {address, [this, on_device](void* freed) {
            const std::lock_guard freeing(mutex_);
            allocations_.erase(reinterpret_cast<uintptr_t>(freed));
            device_bytes_ -= on_device;
            operator delete(freed, kAlignment);
          }};
}

std::unique_ptr<Stream> EmulatedGpu::open_stream() const {
  return std::make_unique<EmulatedStream>(*this);
}

size_t EmulatedGpu::peak_device_bytes() const {
  const std::lock_guard lock(mutex_);
  return peak_device_bytes_;
}

Memory EmulatedGpu::memory_at(const void* address, size_t bytes) const {
  const auto first = reinterpret_cast<uintptr_t>(address);
  const std::lock_guard lock(mutex_);
  auto found = allocations_.upper_bound(first);
  if (found != allocations_.begin()) {
    --found;
    if (first + bytes <= found->first + found->second.bytes) return found->second.memory;
  }
  throw std::logic_error("memory that the GPU did not allocate");
}

}  // namespace metarnn::gpu
