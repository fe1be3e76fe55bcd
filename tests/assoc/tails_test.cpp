// Small p-values. The long decimals are from bench/assoc/tail_oracle.py.
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <utility>

#include "assoc/numerics.h"
#include "assoc/quadratic_form.h"
#include "assoc/saddlepoint.h"
#include "assoc/score_model.h"
#include "assoc/set_tests.h"

namespace metarnn::assoc {
namespace {

void expect_tails(const QuadraticForm& form, const std::vector<std::pair<double, double>>& tails) {
  for (const auto& [q, expected] : tails) {
    EXPECT_NEAR(form.tail(q) / expected, 1, 1e-7) << q;
    EXPECT_NEAR(form.quantile(expected) / q, 1, 1e-4) << q;
  }
}

TEST(QuadraticForm, AgreesWithRubensSeriesDownTo1e50) {
  using Values = std::vector<double>;
  expect_tails(QuadraticForm(Values{1, 0.3}), {{0.01, 0.99092053413},
                                               {1.3, 0.34244258429},
                                               {10, 0.0019090475893},
                                               {45, 2.3660065326e-11},
                                               {130, 4.9057922213e-30},
                                               {228, 1.9470383946e-51}});
  expect_tails(QuadraticForm(Values{5, 4.9, 1, 0.5, 0.1}), {{2, 0.92052659922},
                                                            {11.5, 0.37305178464},
                                                            {60, 0.0027843404629},
                                                            {250, 1.3058610161e-11},
                                                            {700, 2.6342141485e-31},
                                                            {1170, 7.7667335484e-52}});
  Values many;
  for (int j = 1; j <= 60; ++j) many.push_back(1.0 / j);
  expect_tails(QuadraticForm(many), {{3, 0.86644836255},
                                     {4.7, 0.40003544748},
                                     {12, 0.0052044019232},
                                     {50, 1.249051251e-11},
                                     {140, 2.0968671402e-31},
                                     {232, 1.70860363e-51}});
  expect_tails(QuadraticForm(Values{2, 1, 0.25}, Values{1, -3, 5}), {{15, 0.99981827427},
                                                                     {38, 0.47257800763},
                                                                     {80, 0.00028919327465},
                                                                     {170, 4.3859333494e-13},
                                                                     {340, 2.2144933351e-30},
                                                                     {530, 4.8098743191e-50}});
}

TEST(QuadraticForm, IsAChiSquareWhenVariancesAreEqual) {
  for (const int degrees : {1, 2, 7, 3000}) {
    const QuadraticForm form(std::vector<double>(degrees, 1e-20));
    for (const double p : {0.999999, 0.6, 0.3, 1e-5, 1e-50, 1e-290}) {
      EXPECT_NEAR(form.tail(1e-20 * chi_square_quantile(p, degrees)) / p, 1, 1e-7) << degrees << ' ' << p;
    }
    EXPECT_EQ(form.tail(0), 1);
    EXPECT_EQ(form.tail(1e300), 0);
  }
}

Matrix matrix_of(size_t size, const std::vector<double>& values) {
  Matrix matrix(size, size);
  std::ranges::copy(values, matrix.values().begin());
  return matrix;
}

TEST(SetTests, AllFourKeepTheirAccuracyDownTo1e50) {
  const Matrix covariance = matrix_of(3, {4, 0.6, -0.3, 0.6, 1, 0.2, -0.3, 0.2, 2});
  struct Case {
    std::vector<double> scores;
    double burden, skat, skat_o, hybrid;
  };
  for (const Case& known : {Case{{6, 2, 3}, 1.0062192e-04, 9.6844823e-04, 1.9629178e-04, 9.2353774e-04},
                            Case{{-12, 1, 5}, 3.3894854e-02, 2.4167800e-10, 5.9583163e-10, 1.0115425e-10},
                            Case{{12, 8, 11}, 5.9397479e-28, 8.2210749e-19, 2.0144629e-27, 2.4260046e-29},
                            Case{{25, -3, 2}, 2.1519737e-17, 3.8929347e-35, 1.4212495e-34, 1.8766832e-33},
                            Case{{20, 9, 14}, 3.3884524e-52, 3.4284103e-37, 1.4012585e-51, 2.0439167e-52}}) {
    const double burden = normal_p_value(std::accumulate(known.scores.begin(), known.scores.end(), 0.0), 8);
    const SetPValues p = test_scores(known.scores, covariance, burden, {});
    EXPECT_NEAR(p.burden / known.burden, 1, 1e-6);
    EXPECT_NEAR(p.skat / known.skat, 1, 1e-6);
    EXPECT_NEAR(p.skat_o / known.skat_o, 1, 1e-4);
    EXPECT_NEAR(p.hybrid / known.hybrid, 1, 1e-6);
  }
}

TEST(SetTests, AreAllTheBurdenTestForVariantsThatAlwaysGoTogether) {
  const SetPValues p = test_scores(std::vector{3.0, 6.0}, matrix_of(2, {1, 2, 2, 4}), 0.0027, {});
  for (const double value : {p.skat, p.skat_o, p.least, p.hybrid}) EXPECT_EQ(value, 0.0027);
  EXPECT_EQ(p.least_rho, 1);
}

TEST(SetTests, AreAllSkatForVariantsThatCancel) {
  const SetPValues p = test_scores(std::vector{3.0, -3.0}, matrix_of(2, {1, -1, -1, 1}), kNoValue, {});
  for (const double value : {p.skat, p.skat_o, p.hybrid}) EXPECT_NEAR(value, 0.00269979606, 1e-9);
}

TEST(Saddlepoint, IsWithinTwoPercentOfTheExactTailDownTo1e50) {
  // Whole coefficients keep the sum on the integers, where convolution gives its distribution exactly.
  SkewedSum sum{Family::binomial};
  std::vector<double> chances{1};
  double mean = 0;
  for (int i = 0; i < 200; ++i) {
    const int coefficient = 1 + i % 11;
    const double chance = 0.02 + 0.01 * (i % 7);
    sum.terms.push_back({static_cast<double>(coefficient), chance});
    mean += coefficient * chance;
    chances.resize(chances.size() + coefficient);
    for (auto total = std::ssize(chances); total-- > 0;) {
      chances[total] =
          (1 - chance) * chances[total] + (total >= coefficient ? chance * chances[total - coefficient] : 0);
    }
  }
  double exact = 1;
  for (int total = 120; exact > 1e-50; total += 40) {
    exact = std::accumulate(chances.begin() + total, chances.end(), 0.0);
    EXPECT_NEAR(sum.tail(total - 0.5 - mean) / exact, 1, 0.02) << total;
  }
}

TEST(Saddlepoint, FollowsAPoissonTail) {
  // Half of the chance of 30 events where 10 are expected, and all that of more.
  double exact = 0;
  double chance = std::exp(-10);
  for (int events = 1; events < 100; ++events) {
    chance *= 10.0 / events;
    if (events >= 30) exact += events == 30 ? chance / 2 : chance;
  }
  EXPECT_NEAR((SkewedSum{Family::poisson, {{1, 4}, {1, 6}}}.tail(20)) / exact, 1, 0.12);
}

TEST(Saddlepoint, AtTheLargestScoreGivesTheChanceThatAllCarriersAreCases) {
  const SkewedSum sum{Family::binomial, {{1, 0.1}, {1, 0.1}, {1, 0.1}}};
  EXPECT_NEAR(sum.tail(2.7), 1e-3, 1e-6);
  EXPECT_EQ(sum.tail(2.8), 0);
}

}  // namespace
}  // namespace metarnn::assoc
