// Everything is done in a basis that starts with the burden direction and makes V tridiagonal. There, mixing
// in the burden test only rescales the first coordinate, and regressing it out only changes the second, so
// one cubic reduction serves all the tests, and each further spectrum is quadratic in the set's size.
#include "assoc/set_tests.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "assoc/numerics.h"
#include "assoc/quadratic_form.h"

namespace metarnn::assoc {
namespace {

// SKAT-O tries (1 - rho) SKAT + rho burden at these, and at rho = 1.
constexpr std::array kRhos{0.0, 0.01, 0.04, 0.09, 0.16, 0.25, 0.5};
// Below this least p-value, SKAT-O's usual moment matching gives way to the exact distribution.
constexpr double kExactBelow = 1e-3;
// Above this one GMMAT's results are all 1, where the integral gives 0.9 or more. We agree with them.
constexpr double kOneAbove = 0.768;
// A share of the total variance that is only rounding.
constexpr double kNegligibleShare = 1e-9;

// The scores given the burden. With b the standardised burden, the first coordinate is b sqrt(`along`), and
// the others have covariance `rest` and mean zero, but for the first of them, whose mean is b `lean`.
struct Conditional {
  double along;
  double lean;
  Tridiagonal rest;

  explicit Conditional(const Tridiagonal& v)
      : along(v.diagonal[0]),
        lean(v.beside[0] / std::sqrt(along)),
        rest{{v.diagonal.begin() + 1, v.diagonal.end()}, {v.beside.begin() + 1, v.beside.end()}} {
    rest.diagonal[0] -= lean * lean;
  }
};

double trace(const Tridiagonal& a) {
  return std::accumulate(a.diagonal.begin(), a.diagonal.end(), 0.0);
}

QuadraticForm null_distribution(const Tridiagonal& v) {
  return QuadraticForm(spectrum(v, false).eigenvalues);
}

// The chi-square with a form's kurtosis (Lee, Wu and Lin 2012).
double matched_degrees(const QuadraticForm& form) {
  return std::pow(form.power_sum(2), 2) / form.power_sum(4);
}

double matched_quantile(const QuadraticForm& form, double tail) {
  const double degrees = matched_degrees(form);
  return form.power_sum(1) +
         (chi_square_quantile(tail, degrees) - degrees) * std::sqrt(form.power_sum(2) / degrees);
}

class SkatO {
 public:
  // `skat` and `burden` are the statistics: the sum of squares, and the square of the sum.
  SkatO(const Tridiagonal& v, double skat, double burden) : size_(v.diagonal.size()), given_(v) {
    least_ = chi_square_tail(burden / (size_ * given_.along), 1);
    for (const double rho : kRhos) {
      Tridiagonal mixed = v;
      const double boost = first_weight(rho);
      mixed.diagonal[0] *= boost;
      mixed.beside[0] *= std::sqrt(boost);
      const double p = forms_.emplace_back(null_distribution(mixed)).tail(skat + rho / (1 - rho) * burden);
      if (p < least_) std::tie(least_, least_rho_) = std::pair(p, rho);
    }
  }

  double least() const { return least_; }
  double least_rho() const { return least_rho_; }

  // The chance that some rho gives a p-value as small as the least.
  double p_value() const {
    const double bonferroni = std::min(1.0, (kRhos.size() + 1) * least_);
    if (least_ < 1e-300 || least_ > kOneAbove) return bonferroni;
    return std::clamp(least_ < kExactBelow ? exact() : moment_matched(), least_, bonferroni);
  }

 private:
  // Each statistic is divided by 1 - rho, which leaves all coordinates but the first as they are.
  double first_weight(double rho) const { return 1 + size_ * rho / (1 - rho); }

  // Integrates over the burden b. `exceeds(b, q)` is the chance, given b, that the squares of the other
  // coordinates add up to more than q.
  template <typename Exceeds>
  double over_burden(const std::vector<double>& quantiles, const Exceeds& exceeds) const {
    const auto density = [&](double b) {
      double room = std::numeric_limits<double>::infinity();
      for (size_t i = 0; i < kRhos.size(); ++i) {
        room = std::min(room, quantiles[i] - first_weight(kRhos[i]) * given_.along * b * b);
      }
      return exceeds(b, room) * std::exp(-b * b / 2) * std::sqrt(2 / std::numbers::pi);
    };
    // The integrand can be a narrow peak anywhere, so it is taken in pieces, each as accurate as the whole
    // needs: the result is at least `least_`, and that much spread evenly sets the scale of the error.
    const double limit = std::sqrt(chi_square_quantile(least_, 1));
    const int pieces = 1 + static_cast<int>(limit);
    double sum = 0;
    for (int i = 0; i < pieces; ++i) {
      sum += integrate([&](double b) { return density(b) / least_ + 1 / limit; }, limit * i / pieces,
                       limit * (i + 1) / pieces, 1e-5);
    }
    return least_ * sum;
  }

  double exact() const {
    std::vector<double> quantiles;
    quantiles.reserve(forms_.size());
    for (const QuadraticForm& form : forms_) quantiles.push_back(form.quantile(least_));
    const Spectrum rest = spectrum(given_.rest, true);
    return over_burden(quantiles, [&](double b, double q) {
      std::vector<double> means = rest.first_components;
      for (double& mean : means) mean *= b * given_.lean;
      return QuadraticForm(rest.eigenvalues, means).tail(q);
    });
  }

  double moment_matched() const {
    std::vector<double> quantiles;
    quantiles.reserve(forms_.size());
    for (const QuadraticForm& form : forms_) quantiles.push_back(matched_quantile(form, least_));
    const QuadraticForm rest = null_distribution(given_.rest);
    const double shift = given_.lean * given_.lean;
    const double degrees = matched_degrees(rest);
    const double mean = rest.power_sum(1);
    const double unit = std::sqrt((rest.power_sum(2) + 2 * shift * given_.rest.diagonal[0]) / degrees);
    return over_burden(quantiles, [&](double b, double q) {
      return chi_square_tail((q - shift * b * b - mean) / unit + degrees, degrees);
    });
  }

  double size_;
  Conditional given_;
  std::vector<QuadraticForm> forms_;
  double least_;
  double least_rho_ = 1;
};

// Fisher's method on two independent p-values.
double combine(double first, double second) {
  return chi_square_tail(-2 * (std::log(first) + std::log(second)), 4);
}

}  // namespace

SetPValues test_scores(std::span<const double> scores, Matrix covariance, double burden,
                       SetTestChoice choice) {
  SetPValues p{.burden = burden};
  if (!choice.skat && !choice.skat_o && !choice.hybrid) return p;
  // Weights may be in any unit, and fourth powers of the variances must not overflow.
  double total = 0;
  for (size_t j = 0; j < scores.size(); ++j) total += covariance(j, j);
  for (double& value : covariance.values()) value /= total;
  const double skat = dot(scores, scores) / total;
  const double sum = std::accumulate(scores.begin(), scores.end(), 0.0) / std::sqrt(total);

  std::vector<double> with_burden(scores.size());  // each score's covariance with the sum
  for (size_t j = 0; j < scores.size(); ++j) {
    with_burden[j] = std::accumulate(covariance.column(j).begin(), covariance.column(j).end(), 0.0);
  }
  const Tridiagonal v = tridiagonalize_from_ones(std::move(covariance));
  if (std::isnan(burden)) {
    // The sum is always zero, so all the tests are SKAT.
    p.skat = p.skat_o = p.least = p.hybrid = null_distribution(v).tail(skat);
    p.least_rho = 0;
    return p;
  }
  if (scores.size() == 1 || trace(Conditional(v).rest) < kNegligibleShare) {
    // The scores move together, so all the tests are the burden test.
    return {burden, burden, burden, burden, 1, burden};
  }
  if (choice.skat) p.skat = null_distribution(v).tail(skat);
  if (choice.skat_o) {
    const SkatO optimal(v, skat, sum * sum);
    p.skat_o = optimal.p_value();
    p.least = optimal.least();
    p.least_rho = optimal.least_rho();
  }
  if (choice.hybrid) {
    const double slope = sum / std::accumulate(with_burden.begin(), with_burden.end(), 0.0);
    double adjusted = 0;
    for (size_t j = 0; j < scores.size(); ++j) {
      adjusted += std::pow(scores[j] / std::sqrt(total) - slope * with_burden[j], 2);
    }
    // What is left of the scores sums to zero, so it lies wholly in the other coordinates.
    p.hybrid = combine(burden, null_distribution(Conditional(v).rest).tail(adjusted));
  }
  return p;
}

}  // namespace metarnn::assoc
