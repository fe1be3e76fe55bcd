#include "assoc/fit.h"

#include <cmath>
#include <utility>

#include "assoc/covariance.h"
#include "assoc/null_model.h"
#include "assoc/score_model.h"
#include "core/random.h"
#include "simulate/cohort.h"
#include "simulate/pedigree.h"
#include "tests/support/files.h"

namespace metarnn::assoc {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

Observations observe(Family family, const std::vector<double>& outcome, std::vector<Term> covariates = {}) {
  Observations observations{
      family, {}, {"y", outcome}, std::vector<double>(outcome.size()), std::move(covariates)};
  for (uint32_t i = 0; i < outcome.size(); ++i) observations.person.push_back(i);
  return observations;
}

// 1 for people in the same run of `size`.
Kinship groups_of(uint32_t size, uint32_t people) {
  Kinship kinship{"groups"};
  for (uint32_t i = 0; i < people; ++i) {
    for (uint32_t j = i - i % size; j <= i; ++j) kinship.entries.push_back({i, j, 1});
  }
  return kinship;
}

void add_dense(Matrix& sum, double factor, const Kinship& kinship) {
  for (const auto& [row, column, value] : kinship.entries)
    sum(column, row) = sum(row, column) += factor * value;
}

// Gauss-Jordan, which shares nothing with the factorisations under test.
Matrix plain_inverse(Matrix a) {
  const size_t size = a.rows();
  for (size_t k = 0; k < size; ++k) {
    const double pivot = std::exchange(a(k, k), 1);
    for (double& value : a.column(k)) value /= pivot;
    for (size_t j = 0; j < size; ++j) {
      if (j != k) add_scaled(a.column(j), -std::exchange(a(k, j), 0), a.column(k));
    }
  }
  return a;
}

TEST(Covariance, AgreesWithAPlainInverseAcrossBlocksSparseWebsAndLoners) {
  // Interleaved: a dense block wider than one panel, a web that fills in, and people with no relatives.
  constexpr uint32_t kPeople = 280;
  Random random(1);
  std::vector<Kinship> kinships(2);
  for (uint32_t i = 0; i < kPeople; ++i) {
    kinships[0].entries.push_back({i, i, 1});
    for (uint32_t j = i % 2; j < i; j += 2) {
      if (i % 2 == 0) kinships[0].entries.push_back({i, j, random.uniform(-0.02, 0.02)});
      if (i % 2 == 1 && i < 240 && random.chance(0.03))
        kinships[1].entries.push_back({i, j, random.uniform(0, 0.2)});
    }
  }
  const std::vector<double> variances{0.7, 1.3};
  std::vector<double> diagonal(kPeople);
  Matrix whole(kPeople, kPeople);
  for (size_t i = 0; i < kPeople; ++i) whole(i, i) = diagonal[i] = random.uniform(1, 2);
  for (size_t k = 0; k < 2; ++k) add_dense(whole, variances[k], kinships[k]);
  const Matrix expected = plain_inverse(whole);

  Covariance covariance(kPeople, kinships);
  ASSERT_TRUE(covariance.factor(diagonal, variances));
  const Covariance::Traces traces = covariance.traces();
  for (size_t i = 0; i < kPeople; ++i) EXPECT_NEAR(traces.inverse_diagonal[i], expected(i, i), 1e-12);
  for (size_t k = 0; k < 2; ++k) {
    Matrix kinship(kPeople, kPeople);
    add_dense(kinship, 1, kinships[k]);
    EXPECT_NEAR(traces.kinships[k], dot(kinship.values(), expected.values()), 1e-10);
  }

  std::vector<SparseVector> columns(4);
  Matrix dense(kPeople, columns.size());
  for (size_t j = 0; j < columns.size(); ++j) {
    for (uint32_t i = 0; i < kPeople; ++i) {
      if (random.chance(j < 2 ? 0.015 : 0.5)) columns[j].push_back({i, dense(i, j) = random.normal()});
    }
  }
  const Matrix solved = product(expected, dense);
  const Matrix gram = covariance.gram(columns);
  const Matrix expected_gram = cross_product(dense, solved);
  for (size_t i = 0; i < 16; ++i) EXPECT_NEAR(gram.values()[i], expected_gram.values()[i], 1e-10);
  covariance.solve(dense.column(3));
  for (size_t i = 0; i < kPeople; ++i) EXPECT_NEAR(dense(i, 3), solved(i, 3), 1e-12);
}

// Three groups of three with means 2, 6 and 10: the mean squares are 48 between groups and 2 within.
const std::vector<double> kOneWay{1, 2, 3, 4, 6, 8, 9, 10, 11};

TEST(Fit, GivesTheAnovaEstimatesOfABalancedDesign) {
  const Kinship groups = groups_of(3, 9);
  const MixedFit fit = fit_mixed_model(observe(Family::gaussian, kOneWay), {&groups, 1});
  EXPECT_NEAR(fit.dispersion, 2, 1e-5);
  EXPECT_NEAR(fit.variances[0], (48 - 2) / 3.0, 1e-4);
  EXPECT_NEAR(fit.coefficients[0], 6, 1e-9);
  EXPECT_NEAR(fit.standard_errors[0], std::sqrt(48 / 9.0), 1e-5);
}

TEST(Fit, TreatsRepeatedMeasuresAsThatSameDesign) {
  Observations observations = observe(Family::gaussian, kOneWay);
  observations.person = {0, 0, 0, 1, 1, 1, 2, 2, 2};
  const Kinship individual = groups_of(1, 3);
  const MixedFit fit = fit_mixed_model(observations, {&individual, 1});
  EXPECT_NEAR(fit.dispersion, 2, 1e-5);
  EXPECT_NEAR(fit.variances[0], (48 - 2) / 3.0, 1e-4);
}

TEST(Fit, DoesNotDependOnTheOutcomesUnitOrLevel) {
  const Kinship groups = groups_of(3, 9);
  for (const double unit : {1e-9, 1e9}) {
    std::vector<double> outcome = kOneWay;
    for (double& value : outcome) value = (value + 1e7) * unit;
    const MixedFit fit = fit_mixed_model(observe(Family::gaussian, outcome), {&groups, 1});
    EXPECT_NEAR(fit.dispersion / unit / unit, 2, 1e-5);
    EXPECT_NEAR(fit.variances[0] / unit / unit, (48 - 2) / 3.0, 1e-4);
  }
}

TEST(Fit, HoldsAVarianceAtZeroWhenGroupsDifferLessThanChance) {
  const Kinship groups = groups_of(3, 9);
  const MixedFit fit = fit_mixed_model(observe(Family::gaussian, {1, 5, 9, 2, 5, 8, 3, 5, 7}), {&groups, 1});
  EXPECT_EQ(fit.variances[0], 0);
  EXPECT_NEAR(fit.dispersion, 58 / 8.0, 1e-5);
}

TEST(Fit, WithoutKinshipGivesATablesLogOddsRatioAndWoolfsError) {
  const MixedFit fit = fit_mixed_model(
      observe(Family::binomial, {1, 0, 0, 0, 1, 1, 1, 0, 0}, {{"x", {0, 0, 0, 0, 1, 1, 1, 1, 1}}}), {});
  EXPECT_THAT(fit.coefficients, Pointwise(DoubleNear(1e-9), {std::log(1 / 3.0), std::log(4.5)}));
  EXPECT_NEAR(fit.standard_errors[1], std::sqrt(1 + 1 / 3.0 + 1 / 3.0 + 1 / 2.0), 1e-6);
}

TEST(Fit, WithAnOffsetGivesEventsPerExposure) {
  Observations observations = observe(Family::poisson, {0, 3, 9});
  observations.offset = {std::log(10), std::log(20), std::log(70)};
  const MixedFit fit = fit_mixed_model(observations, {});
  EXPECT_NEAR(fit.coefficients[0], std::log(12 / 100.0), 1e-9);
  EXPECT_NEAR(fit.standard_errors[0], 1 / std::sqrt(12), 1e-6);
}

TEST(Fit, SolvesTheRemlEquationsOfACountWithTwoMatrices) {
  constexpr uint32_t kPeople = 120;
  Random random(4);
  const simulate::Pedigree pedigree(kPeople, random);
  const std::vector<Kinship> kinships{pedigree.relationships(), groups_of(10, kPeople)};
  std::vector<double> counts = pedigree.draw_polygenic(random);
  for (size_t i = 0; i < kPeople; ++i)
    counts[i] = std::round(std::exp(1.5 + 0.7 * counts[i] + std::sin(i - i % 10)));
  const MixedFit fit = fit_mixed_model(observe(Family::poisson, counts), kinships);

  Matrix sigma(kPeople, kPeople);
  Matrix working(kPeople, 1);
  Matrix ones(kPeople, 1);
  for (size_t i = 0; i < kPeople; ++i) {
    const double mean = std::exp(fit.linear_predictor[i]);
    sigma(i, i) = 1 / mean;
    working(i, 0) = fit.linear_predictor[i] + counts[i] / mean - 1;
    ones(i, 0) = 1;
  }
  for (size_t k = 0; k < 2; ++k) add_dense(sigma, fit.variances[k], kinships[k]);
  Matrix p = plain_inverse(sigma);
  const Matrix sums = product(p, ones);
  const double total = dot(sums.values(), ones.values());
  add_scaled(p.values(), -1 / total, product(sums, transposed(sums)).values());
  const Matrix projected = product(p, working);
  EXPECT_NEAR(fit.coefficients[0], dot(sums.values(), working.values()) / total, 1e-6);
  for (size_t k = 0; k < 2; ++k) {
    Matrix kinship(kPeople, kPeople);
    add_dense(kinship, 1, kinships[k]);
    EXPECT_GT(fit.variances[k], 0.1);
    EXPECT_NEAR(
        dot(projected.values(), product(kinship, projected).values()) / dot(p.values(), kinship.values()), 1,
        1e-5);
  }
}

TEST(Fit, ConvergesOnEverySmallStudyOfARareDisease) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const simulate::Pedigree pedigree(150, random);
    std::vector<double> status = pedigree.draw_polygenic(random);
    for (double& value : status) value = value + 0.5 * random.normal() > 1.4 ? 1 : 0;
    const std::vector<Kinship> kinships{pedigree.relationships(), groups_of(2, 150)};
    EXPECT_LT(fit_mixed_model(observe(Family::binomial, status), kinships).iterations, 200) << seed;
  }
}

TEST(Fit, NamesTheCovariateThatSeparatesCasesFromControls) {
  const Observations observations =
      observe(Family::binomial, {1, 0, 1, 0, 0, 1, 0, 0},
              {{"age", {3, 4, 5, 6, 2, 7, 3, 8}}, {"siteB", {0, 0, 0, 0, 0, 0, 1, 1}}});
  EXPECT_THAT(test::input_error([&] { fit_mixed_model(observations, {}); }),
              HasSubstr("'siteB' has no finite estimate"));
}

TEST(NullModel, FindsConstantAndDependentTermsButKeepsADate) {
  const std::vector<Term> terms{{"date", {20200101, 20200102, 20200105, 20200103}},
                                {"constant", {0.1, 0.1, 0.1, 0.1}},
                                {"male", {1, 0, 0, 1}},
                                {"female", {0, 1, 1, 0}}};
  EXPECT_THAT(find_redundant(terms), ElementsAre(false, true, false, true));
}

TEST(ScoreModel, WithoutCovariatesGivesTheArmitageTrendTest) {
  Tally counts;
  const FittedCohort null =
      fit_null_model({std::vector<std::string>(6), observe(Family::binomial, {1, 1, 1, 0, 0, 0})}, counts);
  const ScoreModel model(null, true);
  const std::vector<SparseVector> columns{{{0, 2}, {1, 1}, {2, 1}, {3, 1}},
                                          {{0, 1}, {1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 1}}};
  EXPECT_NEAR(model.score(columns[0]), 1.5, 1e-9);
  const Matrix covariance = model.covariance(columns);
  EXPECT_NEAR(covariance(0, 0), 0.25 * (7 - 25 / 6.0), 1e-9);
  EXPECT_EQ(covariance(1, 1), 0);
}

TEST(ScoreModel, NeverFindsOneCaseOfACommonDiseaseRemarkable) {
  constexpr uint32_t kPeople = 1000;
  Random random(1);
  const simulate::Pedigree pedigree(kPeople, random);
  const std::vector<double> status = simulate::disease_status(pedigree.draw_polygenic(random), 0.1);
  Tally counts;
  const FittedCohort null = fit_null_model(
      {std::vector<std::string>(kPeople), observe(Family::binomial, status), {pedigree.relationships()}},
      counts);
  ASSERT_GT(null.fit.variances[0], 0.5);
  const ScoreModel model(null, true);
  for (uint32_t person = 0; person < kPeople; ++person) {
    if (status[person] == 0) continue;
    // One person in ten would do as well, with or without a missing call.
    const SparseVector column{{person, 1}, {(person + 500) % kPeople, 0.001}};
    EXPECT_GT(model.p_value(column, model.score(column), model.covariance({&column, 1})(0, 0)), 0.03);
  }
}

}  // namespace
}  // namespace metarnn::assoc
