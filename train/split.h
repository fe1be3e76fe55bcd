// Dividing examples between training and validation.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace metarnn {

// Indices of examples, ascending.
struct Split {
  std::vector<uint32_t> training;
  std::vector<uint32_t> validation;
};

// Puts about `share` of each class on the validation side, and keeps each group on one side. `groups` lists
// the examples to divide, and `labels` (0 or 1) covers them all. Nothing if both sides cannot get both
// classes.
std::optional<Split> stratified_split(std::span<const std::vector<uint32_t>> groups,
                                      std::span<const uint8_t> labels, double share, uint64_t seed);

}  // namespace metarnn
