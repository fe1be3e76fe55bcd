#include "assoc/score_model.h"

#include <algorithm>
#include <cmath>

#include "assoc/numerics.h"
#include "core/error.h"

namespace metarnn::assoc {
namespace {

// In standard deviations. Nearer the mean the normal approximation serves, and the saddlepoint is unstable.
constexpr double kSaddlepointFrom = 2;
// Of a column's variance, left after the covariates.
constexpr double kExplainedShare = 1e-9;

}  // namespace

SparseVector imputed(const Genotypes& genotypes) {
  SparseVector column;
  column.reserve(genotypes.carriers.size() + genotypes.missing.size());
  for (const auto& [person, dosage] : genotypes.carriers) column.push_back({person, dosage});
  for (const uint32_t person : genotypes.missing) column.push_back({person, 2 * genotypes.minor_frequency});
  return column;
}

double normal_p_value(double score, double variance) {
  return chi_square_tail(score * score / variance, 1);
}

ScoreModel::ScoreModel(const FittedCohort& null, bool correct_skew)
    : design_(null.cohort.observations), model_(null.cohort.observations, design_, null.cohort.kinships) {
  const MixedFit& fit = null.fit;
  if (!model_.set(fit.linear_predictor, fit.dispersion, fit.variances)) {
    reject("the null model's covariance is not positive definite. Fit it again");
  }
  for (const Response& at : model_.responses()) residuals_.push_back(at.residual / fit.dispersion);
  residuals_ = model_.sum_by_person(residuals_);
  fixed_part_ = Matrix(design_.columns.columns(), people());
  for (size_t j = 0; j < fixed_part_.rows(); ++j) {
    const std::vector<double> sums = model_.sum_by_person(model_.fixed_part().column(j));
    for (size_t person = 0; person < sums.size(); ++person) fixed_part_(j, person) = sums[person];
  }
  if (correct_skew && is_skewed(null.cohort.observations, fit)) {
    saddlepoint_.emplace(null.cohort.observations, design_, model_.responses());
  }
}

Matrix ScoreModel::covariance(std::span<const SparseVector> columns) const {
  Matrix result = model_.covariance().gram(columns);
  Matrix explained(fixed_part_.rows(), columns.size());
  std::vector<bool> vanishes(columns.size());
  for (size_t j = 0; j < columns.size(); ++j) {
    const std::span<double> sums = explained.column(j);
    for (const auto& [person, value] : columns[j]) {
      for (size_t k = 0; k < sums.size(); ++k) sums[k] += value * fixed_part_(k, person);
    }
    vanishes[j] = result(j, j) - dot(sums, sums) <= kExplainedShare * result(j, j);
    for (size_t i = 0; i <= j; ++i) {
      result(j, i) = result(i, j) =
          vanishes[i] || vanishes[j] ? 0 : result(i, j) - dot(explained.column(i), sums);
    }
  }
  return result;
}

double ScoreModel::p_value(const SparseVector& genotypes, double score, double variance) const {
  const double z = score / std::sqrt(variance);
  return saddlepoint_ && std::abs(z) > kSaddlepointFrom ? saddlepoint_->p_value(genotypes, score, variance)
                                                        : normal_p_value(score, variance);
}

}  // namespace metarnn::assoc
