// What is particular to the GPU: its budget, and the blocks that are beyond the fused kernel. The suite that
// it shares with the CPU is tests/infer/scorer_test.cpp.
#include "cuda/gpu_device.h"

#include <gmock/gmock.h>

#include <future>

#include "bench/gpu_check/random_blocks.h"
#include "bench/rates/timing.h"
#include "tests/emulator/emulated_gpu.h"
#include "tests/support/reference.h"

namespace metarnn::gpu {
namespace {

using namespace bench;

constexpr double kTolerance = 2e-5;

class OnGpu : public testing::Test {
 protected:
  void open(const BlockRecipe& recipe, const Budget& budget = {}, const Shape& shape = {.gru = {16}}) {
    workload_ = random_workload(recipe);
    model_ = workload_.model(shape);
    reopen(budget);
  }

  void reopen(const Budget& budget = {}) {
    scorer_ = gpu_device(gpu_, GpuPath::fastest, budget)->scorer(model_, workload_.columns);
  }

  std::vector<float> scores(size_t block) const {
    const std::unique_ptr<Scorer::Lane> lane = scorer_->open_lane();
    const std::span<const float> found =
        score_block(*lane, workload_.blocks[block], workload_.columns.size());
    return {found.begin(), found.end()};
  }

  double error(size_t block = 0) const {
    return largest_error(scores(block), model_, workload_, workload_.blocks[block], 40);
  }
  size_t fused_launches() const { return gpu_->launches(Kernel::fused_16_32); }
  size_t general_launches() const { return gpu_->launches(Kernel::recurrence); }

  std::shared_ptr<EmulatedGpu> gpu_ = std::make_shared<EmulatedGpu>();
  Workload workload_;
  Model model_;
  std::unique_ptr<Scorer> scorer_;
};

TEST_F(OnGpu, PatternsThatWereSolvedBeforeTakeOneLaunch) {
  open({.codons = 40});
  EXPECT_LT(error(), kTolerance);
  EXPECT_EQ(fused_launches(), 2U);
  EXPECT_LT(error(), kTolerance);
  EXPECT_EQ(fused_launches(), 3U);
  EXPECT_EQ(general_launches(), 0U);
}

TEST_F(OnGpu, AFullTableOfImputationsIsEmptiedAndNoScoreChanges) {
  open({.blocks = 6, .codons = 20, .patchy_columns = 3});
  std::vector<std::vector<float>> roomy(6);
  for (size_t block = 0; block < 6; ++block) roomy[block] = scores(block);
  const size_t roomy_launches = fused_launches();

  reopen({.patterns = 12});  // a block has up to 8
  for (size_t block = 0; block < 6; ++block) EXPECT_EQ(scores(block), roomy[block]);
  EXPECT_GT(fused_launches(), 2 * roomy_launches);
  EXPECT_EQ(general_launches(), 0U);
}

TEST_F(OnGpu, ABlockWithMorePatternsThanTheBudgetTakesTheGeneralPath) {
  for (const Budget& budget : {Budget{.patterns = 8}, Budget{.imputation_bytes = 4096}}) {
    const size_t before = general_launches();
    open({.codons = 10, .patchy_columns = 28}, budget);
    EXPECT_LT(error(), kTolerance);
    EXPECT_GT(general_launches(), before);
  }
}

TEST_F(OnGpu, CrowdedBasesShortenAStretchAndThenTakeTheGeneralPath) {
  open({.codons = 40, .awkward = true, .most_alleles = 13});
  EXPECT_LT(error(), kTolerance);
  EXPECT_EQ(general_launches(), 0U);
  open({.codons = 32, .awkward = true, .most_alleles = 40});
  EXPECT_LT(error(), kTolerance);
  EXPECT_GT(general_launches(), 0U);
}

// The first scale is within float16's range, but the small weights that go with it lose most of their digits.
TEST_F(OnGpu, LargeHiddenValuesKeepTheirAccuracy) {
  for (const float scale : {5e4F, 1e6F}) {
    open({.codons = 10, .patchy_columns = 0}, {}, {.gru = {16}, .dense = {16, 16}});
    for (float& bias : model_.members[0].dense[0].bias) bias = scale;
    for (float& weight : model_.members[0].dense[1].weight) weight /= scale;
    reopen();
    EXPECT_LT(error(), kTolerance) << scale;
  }
}

TEST_F(OnGpu, LargeInputsKeepTheirAccuracy) {
  for (const float scale : {1e4F, 1e6F}) {
    open({.codons = 10, .patchy_columns = 0});
    for (float& deviation : workload_.preprocessing.scale) deviation /= scale;
    model_.preprocessing = workload_.preprocessing;
    for (GruWeights& direction : model_.members[0].gru[0]) {
      for (float& weight : direction.input) weight /= scale;
    }
    reopen();
    EXPECT_LT(error(), kTolerance) << scale;
  }
}

TEST_F(OnGpu, AWeightBeyondFloat16IsAnErrorAndNotAScore) {
  open({.codons = 3});
  model_.members[0].gru[0][0].recurrent[5] = 1e5;
  reopen();
  EXPECT_THAT([&] { scores(0); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("--device cpu")));
}

TEST_F(OnGpu, ABlockWithNoMissenseRowHasNoScores) {
  for (const Shape& shape : {Shape{.gru = {16}}, Shape{.gru = {16, 16}}}) {
    open({.codons = 0}, {}, shape);
    EXPECT_THAT(scores(0), testing::IsEmpty());
  }
}

TEST_F(OnGpu, MemoryDoesNotGrowWithTheNumberOfThreads) {
  constexpr size_t kMegabyte = 1 << 20;
  open({.blocks = 12, .codons = 20}, {.fused_streams = 2, .patterns = 64, .imputation_bytes = kMegabyte});
  std::vector<std::future<double>> errors(12);
  for (size_t block = 0; block < 12; ++block)
    errors[block] = std::async(std::launch::async, [this, block] { return error(block); });
  for (std::future<double>& found : errors) EXPECT_LT(found.get(), kTolerance);
  EXPECT_LT(gpu_->peak_device_bytes(), 3 * kMegabyte);
}

TEST_F(OnGpu, TheGeneralPathWorksInBatchesThatFitItsBudget) {
  // All at once, this block's 260 windows would need over a megabyte.
  open({.codons = 40}, {.general_bytes = 200'000}, {.gru = {16, 16}, .dense = {8}});
  EXPECT_LT(error(), kTolerance);
  EXPECT_LT(gpu_->peak_device_bytes(), 400'000U);
}

TEST_F(OnGpu, WindowsAreSentInPiecesAndComeBackInOrder) {
  const std::vector<Network> members{random_network({VariantKind::indel, 5, {16, 16}}, 1)};
  Windows windows = random_windows(members[0].shape, 40, 1);
  windows.add();  // with no live row
  std::vector<float> found(windows.size());
  gpu_device(gpu_, GpuPath::fastest, {.window_bytes = 2000})->window_scorer(members)->score(windows, found);
  for (size_t window = 0; window < windows.size(); ++window) {
    EXPECT_NEAR(found[window], test::reference::score(members, windows, window), kTolerance) << window;
  }
  EXPECT_GT(general_launches(), 4U);
}

}  // namespace
}  // namespace metarnn::gpu
