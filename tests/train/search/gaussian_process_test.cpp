#include "train/search/gaussian_process.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/random.h"

namespace metarnn {
namespace {

// From scikit-learn's GaussianProcessRegressor, with 1.5 * Matern([0.3, 0.8], nu=2.5) and alpha=0.01.
TEST(GaussianProcess, PredictsAsScikitLearnDoes) {
  GaussianProcess process({{0.3, 0.8}, 1.5, 0.01});
  process.observe({0.1, 0.2}, 1);
  process.observe({0.4, 0.9}, -0.5);
  process.observe({0.7, 0.3}, 0.25);
  process.observe({0.9, 0.8}, -1);
  EXPECT_NEAR(process.predict({0.5, 0.5}).mean, 0.014255056887, 1e-10);
  EXPECT_NEAR(process.predict({0.5, 0.5}).deviation, 0.567487375663, 1e-10);
  EXPECT_NEAR(process.predict({0.1, 0.2}).mean, 0.991576298547, 1e-10);
  EXPECT_NEAR(process.predict({0.1, 0.2}).deviation, 0.099620426948, 1e-10);
}

// From numerical integration.
TEST(GaussianProcess, ExpectedImprovementIsTheMeanShortfall) {
  EXPECT_NEAR(expected_improvement({0.5, 0.4}, 0.2), 0.052466767149, 1e-9);
}

TEST(GaussianProcess, FittingFindsTheIrrelevantDimensionAndTheNoise) {
  Random random(1);
  std::vector<CubePoint> points;
  std::vector<double> values;
  for (int i = 0; i < 80; ++i) {
    points.push_back({random.uniform(), random.uniform()});
    values.push_back(1.4 * std::sin(10 * points.back()[0]) + 0.2 * random.normal());
  }
  const MaternKernel kernel = fit_kernel(points, values);
  EXPECT_GT(kernel.length_scales[1], 8 * kernel.length_scales[0]);
  EXPECT_NEAR(std::sqrt(kernel.noise), 0.2, 0.05);
}

}  // namespace
}  // namespace metarnn
