#include "phenotype/held_out.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <unordered_set>

#include "core/error.h"
#include "core/progress.h"
#include "phenotype/model_training.h"

namespace metarnn::phenotype {
namespace {

HeldOut unpredicted(const Study& study, ModelKind model_kind, std::vector<uint32_t> fold) {
  HeldOut result{.fold = std::move(fold)};
  for (const ModelKind kind : parts_of(model_kind)) {
    result.probabilities[kind].resize(study.size() * study.traits.size());
    result.margins[kind].resize(study.size() * study.traits.size());
  }
  return result;
}

void predict(const Study& study, std::span<const uint32_t> samples, const Model& model, HeldOut& result) {
  const ByKind logits = model_logits(model, Encoder(model.features, study.calls).rows(samples));
  const size_t traits = study.traits.size();
  for (const ModelKind kind : parts_of(model.recipe.kind)) {
    for (size_t i = 0; i < logits[kind].size(); ++i) {
      const size_t at = samples[i / traits] * traits + i % traits;
      result.probabilities[kind][at] = probability(logits[kind][i]);
      result.margins[kind][at] = result.probabilities[kind][at] - model.thresholds[kind][i % traits];
    }
  }
}

}  // namespace

std::vector<HeldOut> cross_validate(const Study& study, const Recipe& recipe) {
  if (study.size() < recipe.folds)
    reject("cv.folds is {}, and there are only {} samples", recipe.folds, study.size());
  std::vector<HeldOut> repeats;
  for (size_t repeat = 0; repeat < recipe.repeats; ++repeat) {
    Random random(recipe.seed, stable_hash("folds", repeat));
    repeats.push_back(
        unpredicted(study, recipe.kind, draw_folds(study, all_samples(study.size()), recipe.folds, random)));
  }
  Progress progress("Cross-validating", recipe.repeats * recipe.folds, "folds");
  tbb::parallel_for(size_t{0}, recipe.repeats * recipe.folds, [&](size_t job) {
    HeldOut& repeat = repeats[job / recipe.folds];
    Split split;
    for (uint32_t sample = 0; sample < study.size(); ++sample) {
      (repeat.fold[sample] == job % recipe.folds ? split.validation : split.training).push_back(sample);
    }
    predict(study, split.validation,
            train_model(study, split.training, recipe, Random(recipe.seed, job).bits()).model, repeat);
    progress.advance(1);
  });
  return repeats;
}

void leave_out_seen(PooledCalls& calls, TraitTable& labels, const Model& model, Tally& counts) {
  std::unordered_set<std::string> seen;
  for (const SampleCalls& sample : calls.samples) {
    if (std::ranges::binary_search(model.fingerprints, fingerprint(calls, sample))) seen.insert(sample.name);
  }
  if (seen.size() == calls.samples.size()) {
    reject("{}: the model was trained on every one of its samples. To judge it on those, use phenotype cv",
           calls.file);
  }
  std::erase_if(calls.samples, [&](const SampleCalls& sample) { return seen.contains(sample.name); });
  for (size_t i = 0; i < labels.samples.size(); ++i) {
    if (seen.contains(labels.samples[i])) std::ranges::fill(labels.labels[i], TraitLabel::unknown);
  }
  counts.add_if_any("samples left out: the model was trained on them", seen.size());
}

HeldOut predict_study(const Study& study, const Model& model) {
  HeldOut result = unpredicted(study, model.recipe.kind, std::vector<uint32_t>(study.size()));
  predict(study, all_samples(study.size()), model, result);
  return result;
}

}  // namespace metarnn::phenotype
