#include "train/search/gaussian_process.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace metarnn {
namespace {

constexpr double kLeastNoise = 1e-6;

// The square root of 5 times the scaled distance.
double separation(const MaternKernel& kernel, const CubePoint& a, const CubePoint& b) {
  double sum = 0;
  for (size_t d = 0; d < a.size(); ++d) sum += std::pow((a[d] - b[d]) / kernel.length_scales[d], 2);
  return std::sqrt(5 * sum);
}

double covariance(const MaternKernel& kernel, double s) {
  return kernel.variance * (1 + s + s * s / 3) * std::exp(-s);
}

double dot(std::span<const double> shorter, std::span<const double> longer) {
  return std::inner_product(shorter.begin(), shorter.end(), longer.begin(), 0.0);
}

// The logarithms of the length scales, then of the variance and of the noise.
MaternKernel kernel_of(const std::vector<double>& logarithms) {
  MaternKernel kernel;
  for (size_t d = 0; d + 2 < logarithms.size(); ++d) kernel.length_scales.push_back(std::exp(logarithms[d]));
  kernel.variance = std::exp(logarithms[logarithms.size() - 2]);
  kernel.noise = kLeastNoise + std::exp(logarithms.back());
  return kernel;
}

// Of the log marginal likelihood by those logarithms: half the trace of (a a' - K^-1) dK, where a = K^-1 y.
std::vector<double> likelihood_gradient(const MaternKernel& kernel, std::span<const CubePoint> points,
                                        std::span<const double> values) {
  const auto count = std::ssize(points);
  const size_t dimensions = kernel.length_scales.size();
  Eigen::MatrixXd separations(count, count);
  Eigen::MatrixXd covariances = Eigen::MatrixXd::Zero(count, count);
  for (Eigen::Index i = 0; i < count; ++i) {
    for (Eigen::Index j = 0; j <= i; ++j) {
      separations(i, j) = separation(kernel, points[i], points[j]);
      covariances(i, j) = covariance(kernel, separations(i, j)) + (i == j ? kernel.noise : 0);
    }
  }
  const Eigen::MatrixXd inverse = covariances.llt().solve(Eigen::MatrixXd::Identity(count, count));
  std::vector<double> a(count);
  for (Eigen::Index i = 0; i < count; ++i) a[i] = dot(values, {&inverse(0, i), values.size()});

  std::vector<double> gradient(dimensions + 2);
  for (Eigen::Index i = 0; i < count; ++i) {
    const double diagonal = (a[i] * a[i] - inverse(i, i)) / 2;
    gradient[dimensions] += diagonal * kernel.variance;
    gradient[dimensions + 1] += diagonal * (kernel.noise - kLeastNoise);
    for (Eigen::Index j = 0; j < i; ++j) {
      const double weight = a[i] * a[j] - inverse(i, j);  // for both (i, j) and (j, i)
      const double s = separations(i, j);
      gradient[dimensions] += weight * covariances(i, j);
      const double slope = weight * kernel.variance * 5 / 3 * (1 + s) * std::exp(-s);
      for (size_t d = 0; d < dimensions; ++d) {
        gradient[d] += slope * std::pow((points[i][d] - points[j][d]) / kernel.length_scales[d], 2);
      }
    }
  }
  return gradient;
}

}  // namespace

MaternKernel fit_kernel(std::span<const CubePoint> points, std::span<const double> values) {
  constexpr int kIterations = 40;
  const size_t dimensions = points.front().size();
  // Distances in the cube grow as the root of its dimension, and so does the typical length scale.
  std::vector<double> prior_mean(dimensions, std::log(0.25 * std::sqrt(static_cast<double>(dimensions))));
  std::vector<double> prior_deviation(dimensions, 1);
  prior_mean.insert(prior_mean.end(), {0, std::log(1e-3)});
  prior_deviation.insert(prior_deviation.end(), {1, 2});

  // Resilient propagation: each parameter has its own step, which grows until its gradient changes sign.
  std::vector<double> logarithms = prior_mean;
  std::vector<double> moves(logarithms.size(), 0);
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    const std::vector<double> gradient = likelihood_gradient(kernel_of(logarithms), points, values);
    for (size_t p = 0; p < logarithms.size(); ++p) {
      const double slope = gradient[p] - (logarithms[p] - prior_mean[p]) / std::pow(prior_deviation[p], 2);
      const double size = iteration == 0 ? 0.2 : std::abs(moves[p]) * (slope * moves[p] > 0 ? 1.2 : 0.5);
      moves[p] = std::copysign(std::min(size, 0.7), slope);
      logarithms[p] += moves[p];
    }
  }
  return kernel_of(logarithms);
}

std::vector<double> GaussianProcess::whitened_covariances(const CubePoint& point) const {
  std::vector<double> result;
  result.reserve(points_.size() + 1);
  for (size_t i = 0; i < points_.size(); ++i) {
    const double prior = covariance(kernel_, separation(kernel_, point, points_[i]));
    result.push_back((prior - dot(result, factor_[i])) / factor_[i][i]);
  }
  return result;
}

void GaussianProcess::observe(const CubePoint& point, double value) {
  std::vector<double> row = whitened_covariances(point);
  const double diagonal = std::sqrt(std::max(kernel_.variance - dot(row, row), 0.0) + kernel_.noise);
  whitened_values_.push_back((value - dot(row, whitened_values_)) / diagonal);
  row.push_back(diagonal);
  factor_.push_back(std::move(row));
  points_.push_back(point);
}

GaussianProcess::Prediction GaussianProcess::predict(const CubePoint& point) const {
  const std::vector<double> row = whitened_covariances(point);
  return {dot(row, whitened_values_), std::sqrt(std::max(kernel_.variance - dot(row, row), 1e-12))};
}

double expected_improvement(GaussianProcess::Prediction prediction, double best) {
  const double z = (best - prediction.mean) / prediction.deviation;
  const double below = std::erfc(-z / std::numbers::sqrt2) / 2;
  const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
  return prediction.deviation * (z * below + density);
}

}  // namespace metarnn
