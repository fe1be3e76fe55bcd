// Score statistics under a fitted null model. Their cost follows the number of carriers and of those people's
// relatives, not the size of the cohort.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "assoc/saddlepoint.h"
#include "assoc/working_model.h"
#include "core/cohort/genotypes.h"

namespace metarnn::assoc {

// Copies of the minor allele, with the mean for a missing call.
SparseVector imputed(const Genotypes& genotypes);

// Two-sided.
double normal_p_value(double score, double variance);

// Its const methods are thread-safe.
class ScoreModel {
 public:
  // Keeps `null`. With `correct_skew`, the p-values of a skewed trait come from the saddlepoint.
  ScoreModel(const FittedCohort& null, bool correct_skew);
  ScoreModel(const ScoreModel&) = delete;
  ScoreModel& operator=(const ScoreModel&) = delete;

  size_t people() const { return residuals_.size(); }
  bool corrects_skew() const { return saddlepoint_.has_value(); }

  double score(const SparseVector& genotypes) const { return dot(genotypes, residuals_); }
  // G' P G. A column that the covariates explain, such as a constant one, has exact zeros.
  Matrix covariance(std::span<const SparseVector> columns) const;
  double p_value(const SparseVector& genotypes, double score, double variance) const;

 private:
  Design design_;
  WorkingModel model_;
  std::vector<double> residuals_;  // over the dispersion, summed by person
  Matrix fixed_part_;              // [term, person]
  std::optional<Saddlepoint> saddlepoint_;
};

}  // namespace metarnn::assoc
