#include "train/validation.h"

#include <cmath>

#include "core/error.h"
#include "train/backend.h"

namespace metarnn {
namespace {

constexpr size_t kWindowsChecked = 128;
constexpr double kTolerance = 1e-3;

void check_against_libtorch(const Model& model, const Windows& windows, std::span<const float> scores) {
  Windows sample{windows.rows, windows.features};
  while (sample.size() < std::min(windows.size(), kWindowsChecked)) sample.add(windows, sample.size());
  std::vector<double> logits(sample.size());
  for (const Network& member : model.members) {
    const std::vector<float> own = require_backend().logits(member, sample, Engine{});
    for (size_t i = 0; i < own.size(); ++i) logits[i] += own[i] / static_cast<double>(model.members.size());
  }
  for (size_t i = 0; i < logits.size(); ++i) {
    const double expected = 1 / (1 + std::exp(-logits[i]));
    if (!(std::abs(scores[i] - expected) <= kTolerance)) {
      fail("the new model scores a window {} where LibTorch gives {}. Please report this fault", scores[i],
           expected);
    }
  }
}

}  // namespace

Evaluation validate(const Model& model, const WindowScorer& scorer, const TrainingSet& set) {
  const std::vector<size_t> chosen(set.split.validation.begin(), set.split.validation.end());
  Dataset validation = set.dataset->select(chosen);
  validation.preprocessing = set.preprocessing;
  validation.windows = {set.windows.rows, set.windows.features};
  for (const size_t example : chosen) validation.windows.add(set.windows, example);

  const std::vector<float> scores = score_windows(scorer, validation.windows);
  check_against_libtorch(model, validation.windows, scores);
  Evaluation evaluation = evaluate(make_cases(validation, scores));
  evaluation.importances.push_back(permutation_importance(scorer, validation));
  evaluation.counts = count_examples(set);
  return evaluation;
}

Tally count_examples(const TrainingSet& set) {
  Tally counts;
  const auto add = [&](std::string_view side, Examples examples) {
    const size_t pathogenic = set.count_pathogenic(examples);
    counts.add(fmt::format("pathogenic for {}", side), pathogenic);
    counts.add(fmt::format("benign for {}", side), examples.size() - pathogenic);
  };
  add("training", set.split.training);
  add("validation", set.split.validation);
  counts.add_if_any("left out: in the holdout", set.held_out);
  return counts;
}

}  // namespace metarnn
