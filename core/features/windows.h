// Windows as plain arrays: what training and the general scoring path read.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/genome/variant.h"

namespace metarnn {

inline constexpr size_t kSnvWindowRows = 11;
inline constexpr size_t kSnvCenterRow = 5;
inline constexpr size_t kIndelWindowRows = 58;

constexpr size_t window_rows(VariantKind kind) {
  return kind == VariantKind::snv ? kSnvWindowRows : kIndelWindowRows;
}

struct Windows {
  size_t rows = 0;
  size_t features = 0;
  std::vector<float> x;       // [count, rows, features], prepared; masked rows are zero
  std::vector<uint8_t> mask;  // [count, rows], 1 = live

  size_t size() const { return rows == 0 ? 0 : mask.size() / rows; }
  bool live(size_t window, size_t r) const { return mask[window * rows + r] != 0; }
  std::span<const float> row(size_t window, size_t r) const {
    return std::span(x).subspan((window * rows + r) * features, features);
  }

  // Adds a window with every row masked, and returns its index.
  size_t add() {
    x.resize(x.size() + rows * features);
    mask.resize(mask.size() + rows);
    return size() - 1;
  }
  // Adds a copy of one of `other`'s windows, which have the same dimensions.
  void add(const Windows& other, size_t window) {
    const float* values = other.x.data() + window * rows * features;
    x.insert(x.end(), values, values + rows * features);
    mask.insert(mask.end(), other.mask.data() + window * rows, other.mask.data() + (window + 1) * rows);
  }
  // Makes a row live, and returns it for filling.
  std::span<float> unmask(size_t window, size_t r) {
    mask[window * rows + r] = 1;
    return std::span(x).subspan((window * rows + r) * features, features);
  }
  void clear() {
    x.clear();
    mask.clear();
  }
};

}  // namespace metarnn
