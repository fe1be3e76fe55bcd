#include "assoc/saddlepoint.h"

#include <algorithm>
#include <cmath>

#include "assoc/numerics.h"
#include "core/error.h"

namespace metarnn::assoc {
namespace {

constexpr double kBalancedShare = 0.4;
// If fewer than one person in this many is a carrier, the others' terms are tiny, and their sum is normal.
constexpr size_t kRareAmong = 10;
constexpr int kMostSteps = 100;

// The cumulant generating function and its first two derivatives.
struct Cumulants {
  double value;
  double slope;
  double curvature;
};

// The value costs a logarithm a term, and is needed only at the root.
Cumulants cumulants(const SkewedSum& sum, double t, bool with_value) {
  Cumulants k{sum.normal_variance * t * t / 2, sum.normal_variance * t, sum.normal_variance};
  for (const auto& [coefficient, mean] : sum.terms) {
    const double x = coefficient * t;
    double tilted_mean = 0;
    double tilted_variance = 0;
    if (sum.family == Family::poisson) {
      tilted_mean = tilted_variance = mean * std::exp(std::min(x, 300.0));
      k.value += tilted_mean - mean - mean * x;
    } else {
      // The odds are scaled so that neither side overflows.
      const double shrink = std::exp(-std::abs(x));
      const double one = x > 0 ? mean : mean * shrink;
      const double zero = x > 0 ? (1 - mean) * shrink : 1 - mean;
      const double total = std::max(one + zero, 1e-300);
      tilted_mean = one / total;
      tilted_variance = tilted_mean * zero / total;
      if (with_value) k.value += std::log(total) + std::max(x, 0.0) - mean * x;
    }
    k.slope += coefficient * (tilted_mean - mean);
    k.curvature += coefficient * coefficient * tilted_variance;
  }
  return k;
}

}  // namespace

double SkewedSum::tail(double value) const {
  // Newton's method on slope(t) = value, kept inside a bracket that grows no faster than by tripling.
  const double variance = cumulants(*this, 0, false).curvature;
  double low = 0;
  double high = INFINITY;
  double t = value / variance;
  double last_move = INFINITY;
  bool found = false;
  for (int step = 0; step < kMostSteps && !found && t * std::sqrt(variance) < 1e7; ++step) {
    const Cumulants k = cumulants(*this, t, false);
    (k.slope < value ? low : high) = t;
    double next = t - (k.slope - value) / k.curvature;
    const bool slow = std::isfinite(high) && std::abs(next - t) > last_move / 2;
    if (slow || !(next >= low && next <= std::min(high, 3 * t))) next = std::min((low + high) / 2, 3 * t);
    last_move = std::abs(next - t);
    found = last_move < 1e-7 * t;
    t = next;
  }
  const Cumulants k = cumulants(*this, t, true);
  const double exponent = t * value - k.value;
  // Chernoff's bound holds at any t. It is the answer at and past the largest value that the sum can take,
  // where there is no root and Barndorff-Nielsen's formula diverges.
  const double bound = std::min(1.0, std::exp(-exponent));
  if (!found || !(exponent > 0)) return bound;
  const double w = std::sqrt(2 * exponent);
  const double v = t * std::sqrt(k.curvature);
  return std::min(bound, normal_tail(w + std::log(v / w) / w));
}

bool is_skewed(const Observations& observations, const MixedFit& fit) {
  if (observations.family != Family::binomial) return observations.family == Family::poisson;
  std::vector<double> predictor = observations.offset;
  for (size_t j = 0; j < observations.covariates.size(); ++j) {
    add_scaled(predictor, fit.coefficients[j + 1], observations.covariates[j].values);
  }
  double sum = 0;
  for (const double value : predictor) sum += 1 / (1 + std::exp(std::abs(value + fit.coefficients[0])));
  return sum < kBalancedShare * static_cast<double>(predictor.size());
}

Saddlepoint::Saddlepoint(const Observations& observations, const Design& design,
                         std::span<const Response> responses)
    : family_(observations.family),
      first_observation_(observations.people() + 1),
      responses_(responses.begin(), responses.end()) {
  for (uint32_t i = 0; i < observations.size(); ++i) first_observation_[observations.person[i] + 1] = i + 1;
  Matrix weighted = design.columns;
  for (size_t j = 0; j < weighted.columns(); ++j) {
    for (size_t i = 0; i < weighted.rows(); ++i) weighted(i, j) *= responses[i].variance;
  }
  const auto root = inverse_root(cross_product(design.columns, weighted));
  if (!root) reject("the null model's covariates are not independent. Fit it again");
  basis_ = transposed(product(design.columns, *root));
}

double Saddlepoint::p_value(const SparseVector& genotypes, double score, double score_variance) const {
  SparseVector carried;  // over observations
  std::vector<double> explained(basis_.rows());
  double variance = 0;
  for (const auto& [person, value] : genotypes) {
    for (uint32_t i = first_observation_[person]; i < first_observation_[person + 1]; ++i) {
      carried.push_back({i, value});
      add_scaled(explained, value * responses_[i].variance, basis_.column(i));
      variance += value * value * responses_[i].variance;
    }
  }
  variance -= dot(explained, explained);
  if (carried.size() * kRareAmong > responses_.size()) {
    SparseVector everyone(responses_.size());
    for (uint32_t i = 0; i < everyone.size(); ++i) everyone[i] = {i, 0};
    for (const SparseEntry& entry : carried) everyone[entry.index] = entry;
    carried = std::move(everyone);
  }

  SkewedSum sum{family_, {}, variance};
  sum.terms.reserve(carried.size());
  for (const auto& [i, value] : carried) {
    const double adjusted = value - dot(explained, basis_.column(i));
    sum.terms.push_back({adjusted, responses_[i].mean});
    sum.normal_variance -= adjusted * adjusted * responses_[i].variance;
  }
  if (carried.size() == responses_.size() || sum.normal_variance < 0) sum.normal_variance = 0;

  double p = 0;
  for (int side = 0; side < 2; ++side) {
    const double tail = sum.tail(std::abs(score));
    if (tail > 0) p += chi_square_tail(chi_square_quantile(2 * tail, 1) * variance / score_variance, 1) / 2;
    for (SkewedSum::Term& term : sum.terms) term.coefficient = -term.coefficient;
  }
  return p;
}

}  // namespace metarnn::assoc
