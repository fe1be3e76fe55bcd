// Arrays on a GPU and in pinned host memory.
#pragma once

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "cuda/gpu.h"

namespace metarnn::gpu {

// Room that only grows, since allocating is slow and stalls every stream.
template <typename T, Memory Where = Memory::device>
class Buffer {
 public:
  explicit Buffer(const Gpu& gpu) : gpu_(&gpu) {}

  // The contents may be lost, so no stream may have work waiting that uses them.
  T* reserve(size_t count) {
    if (count > capacity_ || memory_ == nullptr) {
      // Blocks differ a little in size. Small arrays get no slack, so that the sanitizers see their ends.
      const size_t capacity = std::max<size_t>(count < 16384 ? count : count + count / 8, 1);
      memory_.reset();
      memory_ = gpu_->allocate(Where, capacity * sizeof(T));
      capacity_ = capacity;
    }
    return data();
  }
  T* data() const { return static_cast<T*>(memory_.get()); }

 private:
  const Gpu* gpu_;
  std::shared_ptr<void> memory_;
  size_t capacity_ = 0;
};

template <typename T>
using PinnedBuffer = Buffer<T, Memory::pinned>;

template <typename T>
void copy(Stream& stream, T* to, const T* from, size_t count) {
  if (count > 0) stream.copy(to, from, count * sizeof(T));
}

// Sends several host arrays to the GPU in one copy.
class Parcel {
 public:
  explicit Parcel(const Gpu& gpu) : pinned_(gpu), device_(gpu) {}

  // Returns where each will be. The stream must have finished with the last parcel.
  template <typename... T>
  std::tuple<const T*...> send(Stream& stream, const std::vector<T>&... arrays) {
    const size_t bytes = (room_for(arrays) + ...);
    pinned_.reserve(bytes);
    device_.reserve(bytes);
    size_t offset = 0;
    const std::tuple<const T*...> places{pack(arrays, offset)...};
    copy(stream, device_.data(), pinned_.data(), bytes);
    return places;
  }

 private:
  template <typename T>
  static size_t room_for(const std::vector<T>& array) {
    return (array.size() * sizeof(T) + 15) / 16 * 16;
  }

  template <typename T>
  const T* pack(const std::vector<T>& array, size_t& offset) {
    const auto bytes = std::as_bytes(std::span(array));
    std::byte* place = pinned_.data() + offset;
    std::fill(std::copy(bytes.begin(), bytes.end(), place), place + room_for(array), std::byte{});
    return reinterpret_cast<const T*>(device_.data() + std::exchange(offset, offset + room_for(array)));
  }

  PinnedBuffer<std::byte> pinned_;
  Buffer<std::byte> device_;
};

// Arrays that stay on the GPU unchanged, such as weights.
class Constants {
 public:
  explicit Constants(const Gpu& gpu) : gpu_(&gpu), staging_(gpu), stream_(gpu.open_stream()) {}

  // Any stream may read the result, for as long as this lives.
  template <typename T>
  const T* keep(const std::vector<T>& array) {
    const auto bytes = std::as_bytes(std::span(array));
    std::copy(bytes.begin(), bytes.end(), staging_.reserve(bytes.size()));
    std::byte* kept = kept_.emplace_back(*gpu_).reserve(bytes.size());
    copy(*stream_, kept, staging_.data(), bytes.size());
    stream_->wait();
    return reinterpret_cast<const T*>(kept);
  }

 private:
  const Gpu* gpu_;
  std::vector<Buffer<std::byte>> kept_;
  PinnedBuffer<std::byte> staging_;
  std::unique_ptr<Stream> stream_;
};

}  // namespace metarnn::gpu
