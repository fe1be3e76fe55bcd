// Distributions, roots and integrals. Boost.Math is behind this, in one file, because it is slow to compile.
#pragma once

#include <functional>

namespace metarnn::assoc {

// A tail is the probability above a value, and keeps its relative accuracy however small it is.
double normal_tail(double z);
double chi_square_tail(double x, double degrees);
// The value that has this tail.
double chi_square_quantile(double tail, double degrees);
double beta_density(double x, double a, double b);
double beta_quantile(double tail, double a, double b);

using Function = std::function<double(double)>;

// Where `f` crosses zero, to a relative error of 2^-`bits`. It must change sign between `low` and `high`.
double find_root(const Function& f, double low, double high, int bits);
double integrate(const Function& f, double low, double high, double relative_error);

}  // namespace metarnn::assoc
