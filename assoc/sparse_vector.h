// A vector that is mostly zero, such as the genotypes of a rare variant.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace metarnn::assoc {

struct SparseEntry {
  uint32_t index;
  double value;
};

// Each index at most once, in any order.
using SparseVector = std::vector<SparseEntry>;

inline double dot(const SparseVector& sparse, std::span<const double> dense) {
  double sum = 0;
  for (const auto& [index, value] : sparse) sum += value * dense[index];
  return sum;
}

}  // namespace metarnn::assoc
