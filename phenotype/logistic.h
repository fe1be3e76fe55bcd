// L2 logistic regression: the least of |w|^2 / 2C plus the summed log loss. The intercept has no penalty.
#pragma once

#include "phenotype/training_set.h"

namespace metarnn::phenotype {

struct LogisticFit {
  double c = 0;
  std::vector<double> coefficients;  // from all labelled rows
  double intercept = 0;
  std::vector<double> held_out_logits;  // of each row, from the fit that left out its fold; 0 without a label
};

// Goes up `c_values`, which ascend, for as long as the held-out log loss falls.
LogisticFit fit_logistic(const TrainingSet& set, size_t trait, std::span<const double> c_values);

}  // namespace metarnn::phenotype
