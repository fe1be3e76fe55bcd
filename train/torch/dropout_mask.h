#pragma once

#include <span>

#include "core/random.h"

namespace metarnn {

// Each value is 0 with probability `rate`, and otherwise what keeps the mean at 1.
void draw_dropout_mask(std::span<float> mask, double rate, Random& random);

}  // namespace metarnn
