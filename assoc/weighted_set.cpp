#include "assoc/weighted_set.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "assoc/numerics.h"

namespace metarnn::assoc {
namespace {

// Of the summed variances. With less, the variants cancel and their sum says nothing.
constexpr double kLeastBurdenShare = 1e-9;

SparseVector sum_of(std::span<const SparseVector> columns, size_t people) {
  std::vector<double> totals(people);
  for (const SparseVector& column : columns) {
    for (const auto& [person, value] : column) totals[person] += value;
  }
  SparseVector sum;
  for (uint32_t person = 0; person < people; ++person) {
    if (totals[person] != 0) sum.push_back({person, totals[person]});
  }
  return sum;
}

double sum_of(const Matrix& matrix) {
  return std::accumulate(matrix.values().begin(), matrix.values().end(), 0.0);
}

// The variance at which a normal score would have this p-value, over its true variance.
double variance_ratio(double score, double variance, double p) {
  if (p == normal_p_value(score, variance) || p == 0) return 1;
  return score * score / chi_square_quantile(std::min(p, 0.5), 1) / variance;
}

void correct_for_skew(const ScoreModel& model, std::span<const SparseVector> columns,
                      std::span<const double> scores, const SetResult& result, Matrix& covariance) {
  std::vector<double> factors(columns.size(), 1);
  for (size_t j = 0; j < columns.size(); ++j) {
    const double variance = covariance(j, j);
    if (variance == 0) continue;
    factors[j] =
        std::sqrt(variance_ratio(scores[j], variance, model.p_value(columns[j], scores[j], variance)));
  }
  for (size_t j = 0; j < columns.size(); ++j) {
    for (size_t i = 0; i < columns.size(); ++i) covariance(i, j) *= factors[i] * factors[j];
  }
  if (std::isnan(result.p.burden)) return;
  // Many variants can each be unremarkable while their sum is still skewed.
  const double needed =
      result.burden_variance * variance_ratio(result.burden_score, result.burden_variance, result.p.burden);
  const double factor = std::max(1.0, needed / sum_of(covariance));
  for (double& value : covariance.values()) value *= factor;
}

}  // namespace

SetResult test_set(const ScoreModel& model, std::span<const SparseVector> columns, SetTestChoice choice) {
  Matrix covariance = model.covariance(columns);
  std::vector<double> scores;
  double total_variance = 0;
  for (size_t j = 0; j < columns.size(); ++j) {
    scores.push_back(covariance(j, j) > 0 ? model.score(columns[j]) : 0);
    total_variance += covariance(j, j);
  }
  if (!(total_variance > 0)) return {};

  SetResult result{std::accumulate(scores.begin(), scores.end(), 0.0), sum_of(covariance)};
  if (result.burden_variance > kLeastBurdenShare * total_variance) {
    result.p.burden = model.p_value(model.corrects_skew() ? sum_of(columns, model.people()) : SparseVector{},
                                    result.burden_score, result.burden_variance);
  }
  if (model.corrects_skew()) correct_for_skew(model, columns, scores, result, covariance);
  result.p = test_scores(scores, std::move(covariance), result.p.burden, choice);
  return result;
}

}  // namespace metarnn::assoc
