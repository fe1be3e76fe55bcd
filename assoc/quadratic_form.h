// The distribution of Q = sum of X[j]^2 for independent normal X[j]: a mixture of chi-squares.
#pragma once

#include <span>
#include <vector>

namespace metarnn::assoc {

class QuadraticForm {
 public:
  // With no `means` they are zero. A variance that is zero but for rounding makes its term a constant.
  explicit QuadraticForm(std::span<const double> variances, std::span<const double> means = {});

  // P(Q > q), to a relative error of about 1e-8 at any size.
  double tail(double q) const;
  double quantile(double tail_wanted) const;

  // The sum of the variances to this power.
  double power_sum(int power) const;

 private:
  struct Term {
    double variance;
    double squared_mean;
  };

  double saddlepoint(double q, bool upper) const;

  std::vector<Term> terms_;  // in units of scale_
  double scale_ = 0;         // the largest variance
  double constant_ = 0;
};

}  // namespace metarnn::assoc
