// With K the cumulant generating function of Q, the tail is the integral of exp(K(s) - s q) / (2 pi i s) up
// any line between the pole at 0 and K's first singularity; left of the pole it is the tail minus 1. Taken
// through the integrand's saddlepoint nothing cancels, which is what limits the methods of Imhof and Davies
// to p-values above about 1e-12. Bent into a hyperbola that opens to the right, the integrand falls doubly
// exponentially, and the trapezoidal rule needs some tens of points.
#include "assoc/quadratic_form.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "assoc/numerics.h"

namespace metarnn::assoc {
namespace {

constexpr double kNegligibleVariance = 1e-12;
constexpr double kBend = 0.5;  // below 1, or the integrand would grow before it falls
constexpr double kStep = 0.1;
constexpr int kMostSteps = 400;

}  // namespace

QuadraticForm::QuadraticForm(std::span<const double> variances, std::span<const double> means) {
  for (const double variance : variances) scale_ = std::max(scale_, variance);
  for (size_t j = 0; j < variances.size(); ++j) {
    const double squared_mean = means.empty() ? 0 : means[j] * means[j];
    if (variances[j] > kNegligibleVariance * scale_) {
      terms_.push_back({variances[j] / scale_, squared_mean / scale_});
    } else {
      constant_ += squared_mean;
    }
  }
}

double QuadraticForm::power_sum(int power) const {
  double sum = 0;
  for (const Term& term : terms_) sum += std::pow(term.variance * scale_, power);
  return sum;
}

double QuadraticForm::saddlepoint(double q, bool upper) const {
  const auto slope = [&](double s) {
    double sum = -q - 1 / s;
    for (const auto& [variance, squared_mean] : terms_) {
      const double stretch = 1 / (1 - 2 * variance * s);
      sum += stretch * (variance + squared_mean * stretch);
    }
    return sum;
  };
  // The slope rises through zero once on each side of the pole. The largest variance is 1.
  double low = upper ? 0.25 : -2 / q;
  double high = upper ? 0.25 : -1 / (2 * q);
  while (slope(low) >= 0) low = upper ? low / 4 : low * 4;
  while (slope(high) <= 0) high = (high + 1.5) / 4;
  return find_root(slope, low, high, 36);
}

double QuadraticForm::tail(double q) const {
  if (terms_.empty()) return q < constant_ ? 1 : 0;
  q = (q - constant_) / scale_;
  if (q <= 1e-100) return 1;
  double mean = 0;
  for (const Term& term : terms_) mean += term.variance + term.squared_mean;
  // By Markov's bound at s = 1/4, no double can hold the tail beyond this.
  if (q > 8 * mean + 3000) return 0;
  const bool upper = q >= mean;
  const double saddle = saddlepoint(q, upper);

  // Around the saddlepoint each term is again of the same form, with these parameters.
  std::vector<Term> tilted;
  tilted.reserve(terms_.size());
  double log_peak = -saddle * q;
  double curvature = 1 / (saddle * saddle);
  for (const auto& [variance, squared_mean] : terms_) {
    const double stretch = 1 / (1 - 2 * variance * saddle);
    const Term& term = tilted.emplace_back(Term{variance * stretch, squared_mean * stretch * stretch});
    log_peak += std::log(stretch) / 2 + squared_mean * saddle * stretch;
    curvature += 2 * term.variance * (term.variance + 2 * term.squared_mean);
  }
  const double width = 1 / std::sqrt(curvature);

  double sum = 0.5;
  for (int step = 1; step <= kMostSteps; ++step) {
    const double sinh = std::sinh(step * kStep);
    const double cosh = std::cosh(step * kStep);
    const std::complex<double> z(width * kBend * (cosh - 1), width * sinh);
    std::complex<double> exponent = -q * z;
    for (const auto& [variance, squared_mean] : tilted) {
      const std::complex<double> base = 1.0 - 2 * variance * z;
      const double norm = base.real() * base.real() + base.imag() * base.imag();
      exponent -= std::complex(std::log(norm) / 4, std::arg(base) / 2);
      if (squared_mean > 0) exponent += squared_mean / norm * z * std::conj(base);
    }
    const std::complex<double> value =
        std::exp(exponent) / (1.0 + z / saddle) * std::complex(kBend * sinh, cosh);
    sum += value.imag();
    if (std::norm(value) < 1e-24) break;
  }
  const double integral = std::exp(log_peak) * width / saddle * sum * kStep / std::numbers::pi;
  return std::clamp(upper ? integral : 1 + integral, 0.0, 1.0);
}

double QuadraticForm::quantile(double tail_wanted) const {
  const auto excess = [&](double q) { return std::log(std::max(tail(q), 1e-320) / tail_wanted); };
  // The largest term alone has a lower quantile.
  double high = constant_ + scale_ * chi_square_quantile(tail_wanted, 1);
  const double low = 0.99 * high;
  while (excess(high) >= 0) high *= 2;
  return find_root(excess, low, high, 32);
}

}  // namespace metarnn::assoc
