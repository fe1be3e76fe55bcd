#include "core/features/preprocessing.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/random.h"

namespace metarnn {
namespace {

const Column kFrequency{.name = "frequency", .is_frequency = true};

TEST(Column, KeepsAScoreWithinOneSixtyThousandthOfItsRange) {
  const Column column{.low = -40, .high = 60};
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const double value = i == 0 ? -40 : i == 1 ? 60 : random.uniform(-40, 60);
    ASSERT_NEAR(column.value(column.encode(value)).value(), value, 100 / 60000.0);
  }
}

TEST(Column, KeepsAFrequencyWithinATenthOfAPercent) {
  EXPECT_EQ(kFrequency.value(kFrequency.encode(0)), 0);
  Random random(2);
  for (int i = 0; i < 2000; ++i) {
    const double value = i == 0 ? 1 : std::pow(10, random.uniform(std::log10(4e-9), 0));
    ASSERT_NEAR(kFrequency.value(kFrequency.encode(value)).value(), value, 1e-3 * value);
    ASSERT_NEAR(kFrequency.decoding()(kFrequency.encode(value)), std::log10(value + 1e-6), 1e-4);
  }
}

// Scores a and b have a correlation of 0.8, and b is missing from half of the rows where a is high.
// The frequency follows a closely.
class Fitted : public testing::Test {
 protected:
  Fitted() {
    Random random(3);
    std::vector<Code> sample;
    for (int i = 0; i < 20000; ++i) {
      const double a = random.normal();
      const double b = 0.8 * a + 0.6 * random.normal();
      const std::vector<Code> codes =
          row(1 + 2 * a, a > 0 && i % 2 == 0 ? NAN : b, std::min(1.0, 1e-3 * std::exp(a)));
      sample.insert(sample.end(), codes.begin(), codes.end());
    }
    preprocessing_ = fit_preprocessing(columns_, sample);
  }

  std::vector<Code> row(double a, double b, double frequency) const {
    const auto code = [&](double value) {
      return std::isnan(value) ? kMissingCode : columns_[0].encode(value);
    };
    return {code(a), code(b), code(7), kMissingCode, kFrequency.encode(frequency)};
  }

  // In the source's units.
  std::vector<double> prepared(const Preprocessing& preprocessing, const std::vector<Code>& codes) const {
    const FeatureBinding binding(preprocessing, columns_);
    std::vector<float> x(preprocessing.size());
    RowPreparer(binding).prepare(codes, x);
    std::vector<double> values(x.size());
    for (size_t i = 0; i < x.size(); ++i) values[i] = x[i] * preprocessing.scale[i] + preprocessing.center[i];
    return values;
  }

  std::vector<Column> columns_{
      {"a", {}, -20, 20}, {"b", {}, -20, 20}, {"constant", {}, -20, 20}, {"empty", {}, -20, 20}, kFrequency};
  Preprocessing preprocessing_;
};

TEST_F(Fitted, StandardisesEachColumn) {
  EXPECT_NEAR(preprocessing_.center[0], 1, 0.05);
  EXPECT_NEAR(preprocessing_.scale[0], 2, 0.05);
  EXPECT_NEAR(preprocessing_.center[4], -3, 0.02);
}

TEST_F(Fitted, ImputesAlongTheRegressionLine) {
  const double slope =
      prepared(preprocessing_, row(3, NAN, 0))[1] - prepared(preprocessing_, row(1, NAN, 0))[1];
  EXPECT_NEAR(slope, 0.8, 0.03);
  EXPECT_NEAR(prepared(preprocessing_, row(1, NAN, 0))[1], 0, 0.03);
}

TEST_F(Fitted, NeverImputesFromAFrequency) {
  EXPECT_EQ(prepared(preprocessing_, row(NAN, NAN, 0))[0], prepared(preprocessing_, row(NAN, NAN, 0.5))[0]);
}

TEST_F(Fitted, ImputesFromAModelsOwnInputsAlone) {
  const Preprocessing only_b = preprocessing_.select(std::vector<size_t>{1});
  EXPECT_EQ(prepared(only_b, row(9, NAN, 0))[0], only_b.center[0]);
}

TEST_F(Fitted, MakesNothingOfAConstantOrEmptyColumn) {
  std::vector<Code> codes = row(1, 1, 0);
  codes[2] = codes[3] = 123;
  const std::vector<double> values = prepared(preprocessing_, codes);
  EXPECT_EQ(values[2], preprocessing_.center[2]);
  EXPECT_EQ(values[3], preprocessing_.center[3]);
}

}  // namespace
}  // namespace metarnn
