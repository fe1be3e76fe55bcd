#include "eval/attribution.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "core/random.h"
#include "eval/importance.h"

namespace metarnn {
namespace {

// A model whose log odds are a known function of a window's rows.
class Formula : public WindowScorer {
 public:
  using Value = std::function<double(size_t row, size_t feature)>;

  explicit Formula(std::function<double(const Value&)> log_odds) : log_odds_(std::move(log_odds)) {}

  void score(const Windows& windows, std::span<float> scores) const override {
    for (size_t window = 0; window < windows.size(); ++window) {
      const Value value = [&](size_t row, size_t feature) { return windows.row(window, row)[feature]; };
      scores[window] = static_cast<float>(1 / (1 + std::exp(-log_odds_(value))));
    }
  }

 private:
  std::function<double(const Value&)> log_odds_;
};

TEST(Attribution, GivesEachTermToItsValuesAndSplitsAProductEvenly) {
  Windows windows{kSnvWindowRows, 3};
  windows.add();
  std::ranges::copy(std::vector{1.0F, 2.0F, 5.0F}, windows.unmask(0, 5).begin());
  std::ranges::copy(std::vector{-1.0F, 0.5F, 5.0F}, windows.unmask(0, 7).begin());
  const Formula model(
      [](const Formula::Value& x) { return -1 + 2 * x(5, 0) + 0.5 * x(7, 0) + x(5, 1) * x(7, 1); });
  const Attribution found = attribute(model, windows, 0);
  EXPECT_NEAR(found.baseline, -1, 1e-5);
  EXPECT_NEAR(found.log_odds, 1.5, 1e-5);
  EXPECT_NEAR(found.of_feature(0), 1.5, 1e-5);
  EXPECT_NEAR(found.of_feature(1), 1, 1e-5);
  EXPECT_EQ(found.of_feature(2), 0);
  EXPECT_NEAR(found.of_row(5), 2.5, 1e-5);
  EXPECT_NEAR(found.of_row(7), 0, 1e-5);
}

TEST(Attribution, SumsToTheScoreWithManyValuesAndIsWithinItsStatedError) {
  Windows windows{kIndelWindowRows, 10};
  windows.add();
  for (size_t row = 0; row < 30; ++row) std::ranges::fill(windows.unmask(0, row), 1.0F);
  const Formula model([](const Formula::Value& x) { return 3 * x(0, 0) * x(1, 1) * x(29, 9); });
  const Attribution found = attribute(model, windows, 0);
  EXPECT_NEAR(found.of_row(0) + found.of_row(1) + found.of_row(29), 3, 1e-4);
  EXPECT_GT(found.standard_error, 0);
  EXPECT_NEAR(found.of_feature(9), 1, 3 * found.standard_error);
}

TEST(Importance, RanksInputsByWhatTheModelUses) {
  Dataset dataset{.preprocessing = {.features = {"unused", "own", "context"}, .is_frequency = {0, 0, 0}},
                  .windows = {kSnvWindowRows, 3}};
  Random random(1);
  for (int i = 0; i < 1000; ++i) {
    const size_t window = dataset.windows.add();
    dataset.labels.push_back(i % 2);
    dataset.variants.push_back({{Contig::x, Position(i + 1)}, "A", "C"});
    for (const size_t row : {5, 6}) {
      for (float& x : dataset.windows.unmask(window, row))
        x = static_cast<float>(i % 2 - 0.5 + random.normal());
    }
  }
  const Formula model([](const Formula::Value& x) { return 1.5 * x(5, 1) + 0.7 * x(6, 2); });
  const std::vector<Importance> inputs = permutation_importance(model, dataset).inputs;
  ASSERT_EQ(inputs.size(), 4);
  EXPECT_EQ(inputs[0].input, "own");
  EXPECT_EQ(inputs[1].input, "context");
  EXPECT_EQ(inputs[2].input, "(neighbouring bases)");
  EXPECT_EQ(inputs[2].auc_drop, inputs[1].auc_drop);
  EXPECT_GT(inputs[2].auc_drop, 0.03);
  EXPECT_EQ(inputs[3].input, "unused");
  EXPECT_EQ(inputs[3].log_loss_rise, 0);
}

}  // namespace
}  // namespace metarnn
