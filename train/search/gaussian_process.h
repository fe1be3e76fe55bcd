// Gaussian process regression on the unit cube, with a Matern 5/2 kernel.
#pragma once

#include <span>
#include <vector>

namespace metarnn {

struct MaternKernel {
  std::vector<double> length_scales;  // one for each dimension
  double variance = 1;
  double noise = 1e-2;  // a variance too
};

using CubePoint = std::vector<double>;

// The kernel of highest posterior density under weak log-normal priors, for values of mean 0 and variance 1.
MaternKernel fit_kernel(std::span<const CubePoint> points, std::span<const double> values);

// Its prior mean is 0.
class GaussianProcess {
 public:
  struct Prediction {
    double mean;
    double deviation;  // of the function itself, without the noise
  };

  explicit GaussianProcess(MaternKernel kernel) : kernel_(std::move(kernel)) {}

  void observe(const CubePoint& point, double value);
  Prediction predict(const CubePoint& point) const;

 private:
  std::vector<double> whitened_covariances(const CubePoint& point) const;

  MaternKernel kernel_;
  std::vector<CubePoint> points_;
  std::vector<std::vector<double>> factor_;  // the rows of L, where L L' is the observations' covariance
  std::vector<double> whitened_values_;      // L \ values
};

// How far a value with this distribution is expected to fall below `best`.
double expected_improvement(GaussianProcess::Prediction prediction, double best);

}  // namespace metarnn
