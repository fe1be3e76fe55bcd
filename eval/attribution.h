// Shares a window's score among its values, as Shapley values on the log-odds scale.
#pragma once

#include <cstdint>
#include <vector>

#include "core/model/scorer.h"

namespace metarnn {

struct Attribution {
  size_t features = 0;
  // The log odds of the window, and of the same rows with every value at the store's mean. The contributions
  // sum to their difference.
  double log_odds = 0;
  double baseline = 0;
  std::vector<double> contributions;  // [rows, features]; zero for a masked row
  double standard_error = 0;          // the largest of any feature's sum or any row's, from sampling

  double of_feature(size_t feature) const;
  double of_row(size_t row) const;
};

// Averages what each value adds when the values are put in one by one, over seeded orders and their reverses.
Attribution attribute(const WindowScorer& scorer, const Windows& windows, size_t window);

}  // namespace metarnn
