// Some of the cases, as the arrays that metrics take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "eval/cases.h"

namespace metarnn {

// Indexes of Cases::cases.
using Selection = std::vector<size_t>;

Selection select_cases(const Cases& cases, const std::function<bool(const Case&)>& wanted);
std::vector<uint8_t> labels_of(const Cases& cases, const Selection& selection);
// The model's scores, or a comparison column's; negated where low is damaging.
std::vector<double> scores_of(const Cases& cases, const Selection& selection,
                              std::optional<size_t> comparison = {});

}  // namespace metarnn
