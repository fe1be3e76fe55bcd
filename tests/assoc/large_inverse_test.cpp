#include "assoc/large_inverse.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>

#include "core/random.h"

namespace metarnn::assoc {
namespace {

// A relationship matrix from fewer markers than people, which `ridge` alone keeps from being singular.
Matrix relationship(size_t people, double ridge) {
  Random random(people);
  Matrix markers(people / 2 + 1, people);
  for (double& value : markers.values()) value = random.normal() / std::sqrt(markers.rows());
  Matrix result = cross_product(markers, markers);
  for (size_t i = 0; i < people; ++i) result(i, i) += ridge;
  return result;
}

Matrix lower_triangle(Matrix a) {
  for (size_t j = 0; j < a.columns(); ++j) std::fill_n(a.column(j).begin(), j, 0.0);
  return a;
}

TEST(LargeInverse, TimesTheMatrixIsTheIdentityOnEachInstructionSet) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const size_t people : {1, 64, 65, 128, 203}) {
      const Matrix a = relationship(people, 1e-4);
      const Matrix found = product(large_inverse(lower_triangle(a)).value(), a);
      for (size_t j = 0; j < people; ++j) {
        for (size_t i = 0; i < people; ++i)
          ASSERT_NEAR(found(i, j), i == j ? 1 : 0, 1e-8) << people << ' ' << hwy::TargetName(target);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(LargeInverse, GivesNothingWhereOnlyALaterPanelShowsANegativeEigenvalue) {
  EXPECT_FALSE(large_inverse(relationship(200, -1e-4)));
}

}  // namespace
}  // namespace metarnn::assoc
