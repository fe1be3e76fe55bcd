#include "eval/metrics.h"

#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <cmath>

#include "core/random.h"

namespace metarnn {
namespace {

// 300 cases with at most 41 distinct scores, so most are tied, within and between the classes.
struct Tied {
  std::vector<uint8_t> labels;
  std::vector<double> first;
  std::vector<double> second;

  Tied() {
    for (int i = 0; i < 300; ++i) {
      const int label = (i * i + 3 * i) % 7 < 3 ? 1 : 0;
      const int third = i * 37 % 23 / 3;
      labels.push_back(label);
      first.push_back((i * 37 % 23 + 9 * label) / 31.0);
      second.push_back((i * 53 % 29 + 5 * label + third) / 41.0);
    }
  }
};

TEST(Metrics, EqualScikitLearnsWithTies) {
  const Tied data;
  EXPECT_NEAR(auc(data.labels, data.first), 0.8121875679200173, 1e-12);
  EXPECT_NEAR(average_precision(data.labels, data.first), 0.6985907682463559, 1e-12);
  EXPECT_NEAR(log_loss(data.labels, data.first), 0.5006543185729382, 1e-12);
  EXPECT_NEAR(sensitivity(data.labels, data.first, 0.5), 0.6976744186046512, 1e-12);
  EXPECT_NEAR(specificity(data.labels, data.first, 0.5), 0.6962616822429907, 1e-12);
  EXPECT_NEAR(auc(data.labels, data.second), 0.6510541186698544, 1e-12);
  EXPECT_NEAR(average_precision(data.labels, data.second), 0.46567003155420456, 1e-12);
}

TEST(Metrics, ACertainMistakeCostsWhatItDoesInScikitLearn) {
  EXPECT_NEAR(log_loss(std::vector<uint8_t>{1, 0, 1}, std::vector<double>{0, 1, 1}), 24.029102259411435,
              1e-9);
}

TEST(Metrics, AScoreAtTheThresholdCallsThePositiveClass) {
  const std::vector<uint8_t> labels{1, 0};
  const std::vector<double> scores{0.5, 0.5};
  EXPECT_EQ(sensitivity(labels, scores, 0.5), 1);
  EXPECT_EQ(specificity(labels, scores, 0.5), 0);
}

TEST(Metrics, AreUndefinedWithoutBothClasses) {
  const std::vector<uint8_t> labels{1, 1};
  const std::vector<double> scores{0.2, 0.7};
  EXPECT_TRUE(std::isnan(auc(labels, scores)));
  EXPECT_TRUE(std::isnan(specificity(labels, scores, 0.5)));
  EXPECT_TRUE(std::isnan(bootstrap(labels, scores).auc.low));
  EXPECT_TRUE(std::isnan(delong_test(labels, scores, scores).p));
  EXPECT_TRUE(std::isnan(auc({}, {})));
  EXPECT_TRUE(operating_points(labels, scores).empty());
}

// The expected values come from the covariance of all pairs, in NumPy.
TEST(DelongTest, EqualsTheDefinition) {
  const Tied data;
  const PairedTest test = delong_test(data.labels, data.first, data.second);
  EXPECT_NEAR(test.difference.value, 0.161133449250163, 1e-12);
  EXPECT_NEAR((test.difference.high - test.difference.value) / 1.959963984540054, 0.037036118221536074,
              1e-12);
  EXPECT_NEAR(test.p, 1.3569676657516216e-05, 1e-15);
  EXPECT_EQ(delong_test(data.labels, data.first, data.first).p, 1);
}

TEST(Bootstrap, GivesSciPysIntervalAndDelongsError) {
  const Tied data;
  const Discrimination first = bootstrap(data.labels, data.first, {4000});
  EXPECT_NEAR(first.auc.low, 0.7594, 0.005);
  EXPECT_NEAR(first.auc.high, 0.8605, 0.005);
  const Estimate lead = bootstrap_test(first, bootstrap(data.labels, data.second, {4000})).difference;
  EXPECT_NEAR((lead.high - lead.value) / 1.96, 0.0370, 0.002);
}

TEST(Bootstrap, DoesNotDependOnTheNumberOfThreads) {
  const Tied data;
  const auto resample = [&] { return bootstrap(data.labels, data.first).resampled_aucs; };
  EXPECT_EQ(tbb::task_arena(1).execute(resample), resample());
}

TEST(Bootstrap, WeighsGroupsAsVanElterenDoesAndIgnoresThoseOfOneClass) {
  // Group 0 is in order and weighs 3/4, group 1 is reversed and weighs 1/2, and group 2 has no negative.
  const std::vector<uint8_t> labels{1, 1, 1, 0, 1, 0, 1};
  const std::vector<double> scores{0.4, 0.3, 0.2, 0.1, 0.8, 0.9, 0.0};
  const std::vector<uint32_t> groups{0, 0, 0, 0, 1, 1, 2};
  const Discrimination within = bootstrap(labels, scores, {}, groups);
  EXPECT_NEAR(within.auc.value, 0.6, 1e-12);
  EXPECT_NEAR(within.average_precision.value, 0.8, 1e-12);
}

// Unit normals one apart have an AUC of Phi(1 / sqrt 2).
TEST(Bootstrap, CoversTheTruthWhenGroupsAreTiny) {
  const double truth = std::erfc(-0.5) / 2;
  int covered = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed, 12345);
    std::vector<uint8_t> labels;
    std::vector<double> scores;
    std::vector<uint32_t> groups;
    for (uint32_t i = 0; i < 400; ++i) {
      labels.push_back(random.chance(0.4) ? 1 : 0);
      groups.push_back(i / 4);
      scores.push_back(groups.back() + labels.back() + random.normal());
    }
    const Estimate within = bootstrap(labels, scores, {200, seed}, groups).auc;
    if (within.low <= truth && truth <= within.high) ++covered;
  }
  EXPECT_GE(covered, 90);
}

TEST(GroupIdentity, IsPerfectForPureGroupsAndChanceForGroupsThatSayNothing) {
  const std::vector<uint8_t> labels{1, 1, 1, 0, 0, 0};
  EXPECT_DOUBLE_EQ(group_identity_auc(labels, std::vector<uint32_t>{0, 0, 0, 1, 1, 1}), 1);
  EXPECT_DOUBLE_EQ(group_identity_auc(labels, std::vector<uint32_t>{0, 0, 0, 0, 0, 0}), 0.5);
  EXPECT_DOUBLE_EQ(group_identity_auc(labels, std::vector<uint32_t>{0, 1, 2, 3, 4, 5}), 0.5);
}

TEST(Reliability, WeighsTheClassesEqually) {
  // The one positive weighs as much as the four negatives.
  const std::vector<uint8_t> labels{1, 0, 0, 0, 0};
  const std::vector<ReliabilityBin> bins =
      reliability(labels, std::vector<double>{1.0, 0.9, 0.1, 0.1, 0.1}, 2);
  ASSERT_EQ(bins.size(), 2);
  EXPECT_EQ(bins[0].positive_share, 0);
  EXPECT_EQ(bins[1].count, 2);
  EXPECT_NEAR(bins[1].positive_share, 0.8, 1e-12);
  EXPECT_NEAR(bins[1].mean_score, 0.98, 1e-12);
}

}  // namespace
}  // namespace metarnn
