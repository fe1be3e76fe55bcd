#include "train/fit.h"

#include <gmock/gmock.h>

#include <cmath>

namespace metarnn {
namespace {

using testing::ElementsAre;

// Its validation losses follow a script, and its one weight is the number of epochs so far.
class ScriptedLearner : public Learner {
 public:
  explicit ScriptedLearner(std::vector<double> losses) : losses_(std::move(losses)) {}

  double step(Examples batch, const Update&) override {
    batches.emplace_back(batch.begin(), batch.end());
    return 1;
  }
  double loss(Examples) override { return losses_.at(epochs_++); }
  std::vector<float> weights() const override { return {static_cast<float>(epochs_)}; }
  std::vector<float> gradient(Examples) override { return {}; }

  std::vector<std::vector<uint32_t>> batches;

 private:
  std::vector<double> losses_;
  size_t epochs_ = 0;
};

Fit run(ScriptedLearner& learner, const Schedule& schedule) {
  return fit(learner, {{0, 1, 2, 3, 4, 5, 6, 7, 8}, {9, 10}}, schedule, 1, [](const Epoch&) { return true; });
}

TEST(Fit, StopsWhenPatienceRunsOutAndKeepsTheBestEpoch) {
  ScriptedLearner learner({0.9, 0.5, 0.6, 0.4, 0.45, 0.5, 0.1});
  const Fit result = run(learner, {.patience = 2});
  EXPECT_EQ(result.epochs.size(), 6U);
  EXPECT_EQ(result.best, 3U);
  EXPECT_THAT(result.weights, ElementsAre(4));
}

TEST(Fit, WithoutValidationRunsEveryEpochAndKeepsTheLast) {
  ScriptedLearner learner({});
  const Fit result =
      fit(learner, {{0, 1}, {}}, {.epochs = 5, .patience = 1}, 1, [](const Epoch&) { return true; });
  EXPECT_EQ(result.epochs.size(), 5U);
  EXPECT_EQ(result.best, 4U);
}

TEST(Fit, EndsAsDivergedAtALossThatIsNotFinite) {
  ScriptedLearner learner({0.9, std::nan(""), 0.1});
  const Fit result = run(learner, {});
  EXPECT_TRUE(result.diverged);
  EXPECT_THAT(result.weights, ElementsAre(1));
}

TEST(Fit, StepsOnEachTrainingExampleOnceAnEpochAndNeverOnValidation) {
  ScriptedLearner learner({0.9, 0.8});
  run(learner, {.batch_size = 4, .epochs = 2});
  ASSERT_EQ(learner.batches.size(), 6U);
  std::vector<uint32_t> seen;
  for (size_t batch = 0; batch < 3; ++batch) {
    EXPECT_EQ(learner.batches[batch].size(), 3U);
    seen.insert(seen.end(), learner.batches[batch].begin(), learner.batches[batch].end());
  }
  EXPECT_THAT(seen, testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8));
  EXPECT_NE(learner.batches[0], learner.batches[3]);
}

}  // namespace
}  // namespace metarnn
