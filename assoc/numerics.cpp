#include "assoc/numerics.h"

#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <limits>
#include <numbers>

namespace metarnn::assoc {
namespace {

using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

constexpr unsigned kDeepestHalving = 10;

}  // namespace

double normal_tail(double z) {
  return std::erfc(z / std::numbers::sqrt2) / 2;
}

double chi_square_tail(double x, double degrees) {
  if (x <= 0) return 1;
  if (degrees == 1) return 2 * normal_tail(std::sqrt(x));
  return std::isinf(x) ? 0 : boost::math::gamma_q(degrees / 2, x / 2, Policy());
}

double chi_square_quantile(double tail, double degrees) {
  if (tail >= 1) return 0;
  return 2 *
         boost::math::gamma_q_inv(degrees / 2, std::max(tail, std::numeric_limits<double>::min()), Policy());
}

double beta_density(double x, double a, double b) {
  return std::pow(x, a - 1) * std::pow(1 - x, b - 1) / boost::math::beta(a, b, Policy());
}

double beta_quantile(double tail, double a, double b) {
  return find_root([&](double x) { return boost::math::ibetac(a, b, x, Policy()) - tail; }, 0, 1, 30);
}

double find_root(const Function& f, double low, double high, int bits) {
  boost::uintmax_t steps = 300;
  const auto [below, above] = boost::math::tools::toms748_solve(
      f, low, high, boost::math::tools::eps_tolerance<double>(bits), steps, Policy());
  return (below + above) / 2;
}

double integrate(const Function& f, double low, double high, double relative_error) {
  return boost::math::quadrature::gauss_kronrod<double, 15, Policy>::integrate(f, low, high, kDeepestHalving,
                                                                               relative_error);
}

}  // namespace metarnn::assoc
