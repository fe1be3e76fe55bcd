// A network's weights in the form that the SIMD code reads.
#pragma once

#include <hwy/aligned_allocator.h>

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "core/model/network.h"

namespace metarnn::cpu {

// Floats in the widest vector. Units are padded to a multiple of this with zero weights, which keeps the
// extra states at zero.
inline constexpr size_t kWidestVector = 16;
// Matrix products work on whole tiles, so their arrays have this many spare rows.
inline constexpr size_t kSpareRows = 8;

constexpr size_t round_up(size_t count, size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

// Floats aligned for any vector.
class Floats {
 public:
  Floats() = default;
  explicit Floats(size_t size) { reserve(size); }

  // Makes room. If that takes new memory, all of it is zero.
  float* reserve(size_t size);
  float* data() const { return values_.get(); }
  float& operator[](size_t i) const { return values_[i]; }

 private:
  hwy::AlignedFreeUniquePtr<float[]> values_;
  size_t size_ = 0;
};

// y = bias + x W. W is cut into panels three vectors wide, each [inputs, 3 x lanes], so that a product reads
// it in order.
struct Matrix {
  size_t inputs = 0;
  size_t outputs = 0;  // padded to whole panels
  Floats panels;
  Floats bias;
};

// The outputs of both matrices are [r, z, n], each `units` wide. They are scaled so that a gate is a power of
// two: r and z by -log2(e), and n by -2 log2(e).
struct PackedGru {
  Matrix input;
  Matrix recurrent;
};

struct PackedLayer {
  size_t units = 0;  // padded
  std::array<PackedGru, 2> directions;
};

struct PackedNetwork {
  std::vector<PackedLayer> gru;
  std::vector<Matrix> hidden;
  Floats output;  // as wide as the last layer's padded outputs
  float output_bias = 0;
};

// The first layer reads rows of `width` values, in which input i is at place places[i].
PackedNetwork pack(const Network& network, size_t lanes, std::span<const size_t> places, size_t width);

}  // namespace metarnn::cpu
