#include <gmock/gmock.h>

#include "phenotype/logistic.h"
#include "phenotype/model_training.h"
#include "phenotype/network_training.h"
#include "tests/support/libtorch.h"

namespace metarnn::phenotype {
namespace {

using enum TraitLabel;

// Two traits, each unknown in a fifth of the rows, but never both. `logit` sees the dense features.
TrainingSet simulate(size_t rows, size_t features,
                     const std::function<double(std::span<const float>)>& logit) {
  Random random(7);
  TrainingSet set{features, 2};
  for (size_t i = 0; i < rows; ++i) {
    std::vector<float> x(features);
    FeatureRow& row = set.rows.emplace_back();
    for (uint32_t feature = 0; feature < features; ++feature) {
      if (random.chance(feature == 4 ? 0.8 : 0.4))
        row.push_back({feature, x[feature] = feature == 2 ? 0.5F : 1});
    }
    LabelRow& labels = set.labels.emplace_back();
    labels = {random.chance(probability(logit(x))) ? positive : negative,
              random.chance(0.1) ? positive : negative};
    if (random.chance(0.4)) labels[random.below(2)] = unknown;
    set.fold.push_back(i % kInnerFolds);
  }
  return set;
}

double logit_of(const LogisticFit& fit, const FeatureRow& row) {
  double logit = fit.intercept;
  for (const auto& [feature, value] : row) logit += fit.coefficients[feature] * value;
  return logit;
}

TEST(Logistic, TheGradientVanishesUnderAnyPenaltyEvenWhenTheClassesSeparate) {
  for (const double strength : {1.0, 100.0}) {
    const TrainingSet set = simulate(200, 12, [&](auto x) { return strength * (2 * x[0] - x[2] - 0.7); });
    for (const double c : {1e-6, 1.0, 1e6}) {
      const LogisticFit fit = fit_logistic(set, 0, {&c, 1});
      std::vector<double> gradient(set.features + 1);
      for (size_t j = 0; j < set.features; ++j) gradient[j] = fit.coefficients[j] / c;
      for (size_t i = 0; i < set.rows.size(); ++i) {
        if (set.labels[i][0] == unknown) continue;
        const double error = probability(logit_of(fit, set.rows[i])) - (set.labels[i][0] == positive ? 1 : 0);
        for (const auto& [feature, value] : set.rows[i]) gradient[feature] += error * value;
        gradient.back() += error;
      }
      EXPECT_THAT(gradient, testing::Each(testing::DoubleNear(0, c < 1 ? 2e-2 : 2e-4)))
          << strength << " " << c;
    }
  }
}

TEST(Logistic, AHeldOutLogitIsThatOfAFitWithoutItsFold) {
  const TrainingSet set = simulate(100, 6, [](auto x) { return 2 * x[0] - 1; });
  TrainingSet without = set;
  for (size_t i = 3; i < set.rows.size(); i += kInnerFolds) without.labels[i][0] = unknown;
  const LogisticFit all = fit_logistic(set, 0, std::array{1.0});
  const LogisticFit others = fit_logistic(without, 0, std::array{1.0});
  for (size_t i = 3; i < set.rows.size(); i += kInnerFolds) {
    EXPECT_NEAR(all.held_out_logits[i], set.labels[i][0] == unknown ? 0 : logit_of(others, set.rows[i]),
                1e-5);
  }
}

TEST(Logistic, NoiseGetsAHeavyPenaltyAndASignalALightOne) {
  const TrainingSet set = simulate(400, 30, [](auto x) { return 8 * x[0] - 4; });
  const std::array c_values{1e-5, 1e-3, 1e-2, 1.0, 1e5};
  EXPECT_EQ(fit_logistic(set, 0, c_values).c, 1);
  EXPECT_LE(fit_logistic(set, 1, c_values).c, 1e-2);
}

TEST(Threshold, LiesMidwayAcrossTheBestGap) {
  // Calling the top three gives 3/4 + 4/4; the top six, 4/4 + 2/4.
  const std::vector<uint8_t> labels{1, 1, 1, 0, 0, 1, 0, 0};
  EXPECT_DOUBLE_EQ(youden_threshold(labels, std::array{0.9, 0.8, 0.7, 0.4, 0.3, 0.25, 0.2, 0.1}), 0.55);
}

TEST(Folds, ShareOutARareClassEvenly) {
  Study study{.traits = {"common", "rare"}};
  for (size_t i = 0; i < 200; ++i)
    study.labels.push_back({i % 2 == 0 ? positive : negative, i < 10 ? positive : negative});
  Random random(1);
  const std::vector<uint32_t> fold = draw_folds(study, all_samples(200), 10, random);
  EXPECT_THAT(std::vector(fold.begin(), fold.begin() + 10),
              testing::UnorderedElementsAreArray(all_samples(10)));
  for (uint32_t i = 0; i < 10; ++i) EXPECT_EQ(std::ranges::count(fold, i), 20);
}

const NetworkRecipe kSmall{
    {16, 8}, 0.1, {.learning_rate = 0.02, .batch_size = 64, .epochs = 30, .patience = 30}};

NetworkFit fit_small(const TrainingSet& set) {
  return fit_network(set, 0, kSmall, 1, [](double) { return true; });
}

TEST(WideDeep, LearnsAnInteractionAndKeepsEachTraitsPrevalence) {
  SKIP_WITHOUT_LIBTORCH();
  const TrainingSet set = simulate(800, 3, [](auto x) { return x[0] != x[1] ? 4 : -4; });
  const std::vector<FeatureRow> rows{{}, {{0, 1}}, {{1, 1}}, {{0, 1}, {1, 1}}};
  const std::vector<double> logits = network_logits(fit_small(set).network, rows);
  double noise = 0;
  for (size_t row = 0; row < rows.size(); ++row) {
    EXPECT_NEAR(probability(logits[2 * row]), row == 1 || row == 2 ? 1 : 0, 0.15);
    noise += probability(logits[2 * row + 1]) / 4;
  }
  EXPECT_NEAR(noise, 0.1, 0.05);
}

// The loss is worked out here from its definition, and from the network as it is stored and run.
TEST(WideDeep, RunsWithoutLibTorchToTheMaskedWeightedLossThatLibTorchFound) {
  SKIP_WITHOUT_LIBTORCH();
  const TrainingSet set = simulate(300, 5, [](auto x) { return 3 * x[0] - 2; });
  const NetworkFit fit = fit_small(set);
  const std::vector<double> logits = network_logits(fit.network, set.rows);
  double loss = 0;
  for (size_t trait = 0; trait < 2; ++trait) {
    std::array<double, 3> counts{1, 1, 0};
    for (size_t i = 0; i < set.rows.size(); ++i)
      counts[static_cast<size_t>(set.labels[i][trait])] += set.fold[i] != 0;
    const double share = counts[1] / (counts[0] + counts[1]);
    for (size_t i = 0; i < set.rows.size(); i += kInnerFolds) {
      if (set.labels[i][trait] == unknown) continue;
      const double p = probability(logits[2 * i + trait] - std::log(share / (1 - share)));
      loss -= (set.labels[i][trait] == positive ? (1 - share) * std::log(p) : share * std::log(1 - p)) /
              (set.labels[i][1 - trait] == unknown ? 1 : 2);
    }
  }
  EXPECT_NEAR(fit.held_out_loss, loss / 60, 1e-5);
}

TEST(WideDeep, ASearchLeavesALearningRateThatIsFarTooLow) {
  SKIP_WITHOUT_LIBTORCH();
  const NetworkRecipe recipe = read_recipe(Config::parse(R"(network:
    layers: [8]
    training: {learning_rate: 1e-6, epochs: 5}
    search: {trials: 6, space: {learning_rate: {min: 1e-6, max: 0.05, scale: log}}})",
                                                         ""))
                                   .network;
  const TrainingSet set = simulate(200, 3, [](auto x) { return 8 * x[0] - 4; });
  EXPECT_GT(search_network(set, recipe, 1).schedule.learning_rate, 1e-3);
}

}  // namespace
}  // namespace metarnn::phenotype
