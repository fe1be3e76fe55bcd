// What every WindowScorer asks of its arguments.
#pragma once

#include <span>

#include "core/features/windows.h"
#include "core/model/network.h"

namespace metarnn {

// Throws std::runtime_error unless the windows fit the shape and there is one score for each.
void check_windows(const Shape& shape, const Windows& windows, std::span<const float> scores);

}  // namespace metarnn
