// The linear mixed model that stands for a generalised one near a linear predictor. Its observations have
// covariance Sigma = R + Z G Z', where R is dispersion / weight on the diagonal, G is the sum of variance x
// kinship, and Z repeats each person for their observations. Since Z' inverse(Sigma) Z is the inverse of
// G + inverse(Z' inverse(R) Z), only matrices over people are ever factored.
#pragma once

#include <span>
#include <vector>

#include "assoc/covariance.h"
#include "assoc/matrix.h"
#include "core/cohort/cohort.h"

namespace metarnn::assoc {

// One observation at a linear predictor. With a canonical link, the variance is also the working weight.
struct Response {
  double mean;
  double variance;  // per unit of dispersion
  double residual;
};

Response response(Family family, double outcome, double linear_predictor);

// The intercept and the covariates, which are centred so that a calendar year or a date loses no digits.
struct Design {
  Matrix columns;
  std::vector<double> centres;

  explicit Design(const Observations& observations);
};

class WorkingModel {
 public:
  // Keeps all three.
  WorkingModel(const Observations& observations, const Design& design, std::span<const Kinship> kinships);

  // False unless Sigma and X' inverse(Sigma) X are positive definite. All that follows is of the last call.
  bool set(std::span<const double> linear_predictor, double dispersion, std::span<const double> variances);

  const std::vector<Response>& responses() const { return responses_; }
  const Covariance& covariance() const { return covariance_; }
  // C such that C C' is the covariance of the coefficients.
  const Matrix& coefficient_root() const { return coefficient_root_; }
  // B = inverse(Sigma) X C, so that P = inverse(Sigma) - B B'.
  const Matrix& fixed_part() const { return fixed_part_; }

  // P v
  std::vector<double> project(std::span<const double> v) const;
  // Z' v
  std::vector<double> sum_by_person(std::span<const double> v) const;
  // The derivative of Sigma by a parameter, times v. Parameter 0 is the dispersion; the variances follow.
  std::vector<double> derivative_times(size_t parameter, std::span<const double> v) const;
  // The trace of P times each such derivative.
  std::vector<double> traces();

 private:
  void solve(std::span<double> v) const;

  const Observations* observations_;
  const Design* design_;
  std::span<const Kinship> kinships_;
  Covariance covariance_;
  double dispersion_ = 1;
  std::vector<Response> responses_;
  std::vector<double> person_weights_;
  Matrix coefficient_root_;
  Matrix fixed_part_;
};

}  // namespace metarnn::assoc
