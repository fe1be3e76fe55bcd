#include "train/backend.h"

#include <algorithm>
#include <cmath>

#include "core/io/dataset_file.h"
#include "core/random.h"
#include "tests/support/libtorch.h"
#include "tests/support/reference.h"

namespace metarnn::test {
namespace {

const Engine kFused{};
const Engine kStock{.stock_gru = true};

// A random shape, with windows that have gaps anywhere, from one live row to all.
struct Problem {
  explicit Problem(uint64_t seed) {
    Random random(seed);
    Shape shape{seed % 3 == 0 ? VariantKind::indel : VariantKind::snv, 1 + random.below(12)};
    for (int layer = random.between(1, 3); layer > 0; --layer) shape.gru.push_back(1 + random.below(20));
    for (int layer = random.between(0, 3); layer > 0; --layer) shape.dense.push_back(4 + random.below(12));
    network = random_network(shape, seed);
    windows = {window_rows(shape.kind), shape.inputs};
    for (int count = random.between(1, 7); count > 0; --count) {
      const size_t window = windows.add();
      const double live = std::clamp(random.uniform(-0.3, 1.3), 0.0, 1.0);
      const size_t sure = shape.kind == VariantKind::snv ? kSnvCenterRow : random.below(windows.rows);
      for (size_t row = 0; row < windows.rows; ++row) {
        if (row != sure && !random.chance(live)) continue;
        for (float& value : windows.unmask(window, row)) value = static_cast<float>(random.normal());
      }
      labels.push_back(random.chance(0.5) ? 1 : 0);
      all.push_back(window);
    }
    random.shuffle(all);
  }

  std::unique_ptr<Learner> learner(const Engine& engine, double dropout = 0) const {
    return require_backend().window_learner(network, {&windows, labels, dropout}, engine);
  }

  double reference_loss() const {
    double total = 0;
    for (const uint32_t window : all) {
      const double score = reference::score({&network, 1}, windows, window);
      total -= std::log(labels[window] == 1 ? score : 1 - score);
    }
    return total / static_cast<double>(all.size());
  }

  Network network;
  Windows windows;
  std::vector<uint8_t> labels;
  std::vector<uint32_t> all;
};

TEST(LibTorch, BothGruLayersAgreeWithTheScalarReference) {
  SKIP_WITHOUT_LIBTORCH();
  for (uint64_t seed = 1; seed <= 24; ++seed) {
    const Problem problem(seed);
    const auto fused = require_backend().logits(problem.network, problem.windows, kFused);
    const auto stock = require_backend().logits(problem.network, problem.windows, kStock);
    for (size_t window = 0; window < problem.windows.size(); ++window) {
      const double expected = reference::score({&problem.network, 1}, problem.windows, window);
      ASSERT_NEAR(1 / (1 + std::exp(-fused[window])), expected, 2e-5) << "seed " << seed;
      ASSERT_NEAR(1 / (1 + std::exp(-stock[window])), expected, 2e-5) << "seed " << seed;
    }
  }
}

TEST(LibTorch, AgreesWithTheScalarReferenceOnTheWindowsOfRealGenes) {
  SKIP_WITHOUT_LIBTORCH();
  SKIP_WITHOUT_REFERENCE_DATA();
  const Scratch folder;
  run_ok({"ingest", "--features", "dbnsfp4", "-o", folder / "store.h5",
          reference_file("dbnsfp/dbNSFP4.2a_11genes.tsv.gz")});
  run_ok({"dataset", "--store", folder / "store.h5", "--labels",
          reference_file("labels/clinvar_2025-11_11genes.tsv"), "-o", folder / "data.h5"});
  const Windows windows = read_dataset(folder / "data.h5").windows;
  const Network network = random_network({VariantKind::snv, windows.features, {16}}, 1);
  for (const Engine& engine : {kFused, kStock}) {
    const auto logits = require_backend().logits(network, windows, engine);
    ASSERT_EQ(logits.size(), 678U);
    for (size_t window = 0; window < logits.size(); ++window) {
      ASSERT_NEAR(1 / (1 + std::exp(-logits[window])), reference::score({&network, 1}, windows, window),
                  2e-5);
    }
  }
}

TEST(LibTorch, TheFusedLayerHasTheStockLayersGradients) {
  SKIP_WITHOUT_LIBTORCH();
  for (uint64_t seed = 1; seed <= 24; ++seed) {
    const Problem problem(seed);
    const std::vector<float> fused = problem.learner(kFused)->gradient(problem.all);
    const std::vector<float> stock = problem.learner(kStock)->gradient(problem.all);
    ASSERT_EQ(fused.size(), parameter_count(problem.network));
    ASSERT_GT(std::ranges::max(stock) - std::ranges::min(stock), 1e-3);
    for (size_t i = 0; i < fused.size(); ++i) {
      ASSERT_NEAR(fused[i], stock[i], 2e-6 + 1e-4 * std::abs(stock[i]))
          << "seed " << seed << ", weight " << i;
    }
  }
}

TEST(LibTorch, GradientsAreTheSlopesOfTheReferencesLoss) {
  SKIP_WITHOUT_LIBTORCH();
  for (const uint64_t seed : {1, 2}) {
    Problem problem(seed);
    const auto learner = problem.learner(kFused);
    EXPECT_NEAR(learner->loss(problem.all), problem.reference_loss(), 1e-5);
    const std::vector<float> gradient = learner->gradient(problem.all);
    size_t first = 0;
    for_each_array(problem.network, [&](const std::string& name, std::vector<float>& values, size_t) {
      constexpr float kNudge = 0x1p-12F;
      const size_t middle = values.size() / 2;
      const float weight = values[middle];
      values[middle] = weight + kNudge;
      const double above = problem.reference_loss();
      values[middle] = weight - kNudge;
      const double below = problem.reference_loss();
      values[middle] = weight;
      const double slope = (above - below) / (2 * kNudge);
      EXPECT_NEAR(gradient[first + middle], slope, 1e-5 + 2e-3 * std::abs(slope)) << name;
      first += values.size();
    });
  }
}

TEST(LibTorch, AStepIsAdamsWithDecayOnWeightsAloneAndThenAveraging) {
  SKIP_WITHOUT_LIBTORCH();
  const Problem problem(4);
  const auto learner = problem.learner(kFused);
  const std::vector<float> gradient = learner->gradient(problem.all);
  learner->step(problem.all, {.learning_rate = 0.01, .weight_decay = 0.5, .averaging = 0.25});
  const std::vector<float> after = learner->weights();
  size_t at = 0;
  for_each_array(problem.network, [&](const std::string& name, const std::vector<float>& values, size_t) {
    for (const float before : values) {
      const double slope = gradient[at] + (name.ends_with("bias") ? 0 : 0.5 * before);
      ASSERT_NEAR(after[at++], before - 0.25 * 0.01 * slope / (std::abs(slope) + 1e-8), 1e-6) << name;
    }
  });
}

TEST(LibTorch, DropoutActsInStepsAloneAndRepeatsWithItsSeed) {
  SKIP_WITHOUT_LIBTORCH();
  const Problem problem(5);
  const auto learner = problem.learner(kFused, 0.5);
  EXPECT_NEAR(learner->loss(problem.all), problem.reference_loss(), 1e-5);
  const double stepped = learner->step(problem.all, {});
  EXPECT_GT(std::abs(stepped - problem.reference_loss()), 1e-3);
  EXPECT_EQ(stepped, problem.learner(kFused, 0.5)->step(problem.all, {}));
}

}  // namespace
}  // namespace metarnn::test
