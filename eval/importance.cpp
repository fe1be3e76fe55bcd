#include "eval/importance.h"

#include <algorithm>
#include <numeric>

#include "core/progress.h"
#include "core/random.h"
#include "eval/cases.h"
#include "eval/metrics.h"

namespace metarnn {
namespace {

// For each input. A large dataset is sampled down to this, and a small one is shuffled several times.
constexpr size_t kWindowBudget = 5000;
constexpr size_t kMostShuffles = 10;

struct Input {
  std::string name;
  std::vector<size_t> features;
  bool spares_center = false;
};

std::vector<Input> list_inputs(const Dataset& dataset) {
  const Preprocessing& preprocessing = dataset.preprocessing;
  std::vector<Input> inputs;
  Input frequencies{"(all frequencies)"};
  Input context{"(neighbouring bases)", {}, true};
  for (size_t feature = 0; feature < preprocessing.size(); ++feature) {
    inputs.push_back({preprocessing.features[feature], {feature}});
    if (preprocessing.is_frequency[feature] != 0) frequencies.features.push_back(feature);
    context.features.push_back(feature);
  }
  if (frequencies.features.size() > 1) inputs.push_back(frequencies);
  const std::vector<uint8_t>& mask = dataset.windows.mask;
  const auto live_rows = static_cast<size_t>(std::count(mask.begin(), mask.end(), 1));
  if (dataset.kind == VariantKind::snv && live_rows > dataset.size()) inputs.push_back(context);
  return inputs;
}

size_t nearest_live_row(const Windows& windows, size_t window, size_t row) {
  for (size_t distance = 0; distance < windows.rows; ++distance) {
    if (distance <= row && windows.live(window, row - distance)) return row - distance;
    if (row + distance < windows.rows && windows.live(window, row + distance)) return row + distance;
  }
  return row;
}

// Each window keeps its own mask, and takes the input's values from its donor.
Windows shuffled(const Windows& windows, const Input& input, std::span<const size_t> donors) {
  Windows result = windows;
  for (size_t window = 0; window < windows.size(); ++window) {
    for (size_t row = 0; row < windows.rows; ++row) {
      if (!windows.live(window, row) || (input.spares_center && row == kSnvCenterRow)) continue;
      const size_t donor = donors[window];
      const std::span<const float> from = windows.row(donor, nearest_live_row(windows, donor, row));
      const std::span<float> to = result.unmask(window, row);
      for (const size_t feature : input.features) to[feature] = from[feature];
    }
  }
  return result;
}

struct Quality {
  double auc;
  double log_loss;
};

Quality quality(const WindowScorer& scorer, const Windows& windows, LabelSpan labels) {
  const std::vector<float> scored = score_windows(scorer, windows);
  const std::vector<double> scores(scored.begin(), scored.end());
  return {auc(labels, scores), log_loss(labels, scores)};
}

}  // namespace

Importances permutation_importance(const WindowScorer& scorer, const Dataset& dataset, uint64_t seed) {
  Random random(seed);
  std::vector<size_t> sample = dataset.variant_starts();
  sample.pop_back();
  random.shuffle(sample);
  sample.resize(std::min(sample.size(), kWindowBudget));
  Windows windows{dataset.windows.rows, dataset.windows.features};
  std::vector<uint8_t> labels;
  for (const size_t window : sample) {
    windows.add(dataset.windows, window);
    labels.push_back(dataset.labels[window]);
  }
  const Quality intact = quality(scorer, windows, labels);
  if (std::isnan(intact.auc)) return {dataset.kind};

  Importances result{dataset.kind, sample.size(), std::min(kMostShuffles, kWindowBudget / sample.size())};
  const std::vector<Input> inputs = list_inputs(dataset);
  for (const Input& input : inputs) result.inputs.push_back({input.name, 0, 0});
  std::vector<size_t> donors(sample.size());
  std::iota(donors.begin(), donors.end(), 0);
  Progress progress("Feature importance", result.shuffles * inputs.size(), "shuffles");
  for (size_t shuffle = 0; shuffle < result.shuffles; ++shuffle) {
    random.shuffle(donors);
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Quality worse = quality(scorer, shuffled(windows, inputs[i], donors), labels);
      result.inputs[i].auc_drop += (intact.auc - worse.auc) / static_cast<double>(result.shuffles);
      result.inputs[i].log_loss_rise +=
          (worse.log_loss - intact.log_loss) / static_cast<double>(result.shuffles);
      progress.advance(1);
    }
  }
  std::stable_sort(result.inputs.begin(), result.inputs.end(), [](const Importance& a, const Importance& b) {
    return a.log_loss_rise > b.log_loss_rise;
  });
  return result;
}

}  // namespace metarnn
