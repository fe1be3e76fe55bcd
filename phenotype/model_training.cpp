#include "phenotype/model_training.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "phenotype/logistic.h"
#include "phenotype/network_training.h"

namespace metarnn::phenotype {
namespace {

TrainingSet make_training_set(const Study& study, std::span<const uint32_t> samples, const Features& features,
                              Random& random) {
  if (features.size() == 0) {
    reject(
        "{}: no variant or pool has enough carriers among {} training samples. Lower features.min_carriers",
        study.calls.file, samples.size());
  }
  TrainingSet set{features.size(), study.traits.size(), Encoder(features, study.calls).rows(samples)};
  for (const uint32_t sample : samples) set.labels.push_back(study.labels[sample]);
  for (size_t trait = 0; trait < set.traits; ++trait) {
    for (const TraitLabel label : {TraitLabel::negative, TraitLabel::positive}) {
      if (std::ranges::none_of(set.labels, [&](const LabelRow& row) { return row[trait] == label; })) {
        reject("{}: a fold holds a whole class of {}. Raise cv.folds", study.labels_file,
               quote(study.traits[trait]));
      }
    }
  }
  set.fold = draw_folds(study, samples, kInnerFolds, random);
  return set;
}

// Each of these two returns the held-out logits.
std::vector<double> train_logistic(const TrainingSet& set, Model& model) {
  model.logistic = zero_wide_deep(set.features, {}, set.traits);
  model.logistic_c.resize(set.traits);
  std::vector<double> logits(set.rows.size() * set.traits);
  tbb::parallel_for(size_t{0}, set.traits, [&](size_t trait) {
    const LogisticFit fit = fit_logistic(set, trait, model.recipe.logistic_c);
    std::ranges::copy(fit.coefficients, &model.logistic[0].weight[trait * set.features]);
    model.logistic[0].bias[trait] = static_cast<float>(fit.intercept);
    model.logistic_c[trait] = fit.c;
    for (size_t row = 0; row < set.rows.size(); ++row)
      logits[row * set.traits + trait] = fit.held_out_logits[row];
  });
  return logits;
}

std::vector<double> train_networks(const TrainingSet& set, uint64_t seed, TrainedModel& trained) {
  Model& model = trained.model;
  const NetworkRecipe& given = model.recipe.network;
  const NetworkRecipe recipe = given.search ? search_network(set, given, seed) : given;
  model.networks.resize(kInnerFolds);
  std::vector<std::string> epochs(kInnerFolds);
  std::vector<double> logits(set.rows.size() * set.traits);
  tbb::parallel_for(size_t{0}, kInnerFolds, [&](size_t fold) {
    NetworkFit fit = fit_network(set, fold, recipe, seed, [](double) { return true; });
    if (fit.network.empty()) reject("the network diverged. Lower network.training.learning_rate");
    for (size_t row = 0; row < set.rows.size(); ++row) {
      if (set.fold[row] != fold) continue;
      std::ranges::copy(network_logits(fit.network, {&set.rows[row], 1}), &logits[row * set.traits]);
    }
    model.networks[fold] = std::move(fit.network);
    epochs[fold] = std::to_string(fit.epochs);
  });
  trained.network_summary =
      fmt::format("Networks: dropout {}, learning rate {}, l2 {}; best after {} epochs", recipe.dropout,
                  recipe.schedule.learning_rate, recipe.schedule.l2, join(epochs, ", "));
  return logits;
}

void choose_thresholds(const TrainingSet& set, const ByKind& held_out, TrainedModel& trained) {
  Model& model = trained.model;
  trained.summary.header = {"Trait",     "Samples", "Positive",    "C",
                            "Threshold", "AUC",     "Sensitivity", "Specificity"};
  for (const ModelKind kind : parts_of(model.recipe.kind)) {
    for (size_t trait = 0; trait < set.traits; ++trait) {
      std::vector<uint8_t> labels;
      std::vector<double> scores;
      for (size_t row = 0; row < set.rows.size(); ++row) {
        if (set.labels[row][trait] == TraitLabel::unknown) continue;
        labels.push_back(set.labels[row][trait] == TraitLabel::positive ? 1 : 0);
        scores.push_back(probability(held_out[kind][row * set.traits + trait]));
      }
      const double threshold = model.thresholds[kind].emplace_back(youden_threshold(labels, scores));
      if (kind != model.recipe.kind) continue;
      trained.summary.rows.push_back(
          {model.traits[trait], with_commas(labels.size()), with_commas(std::ranges::count(labels, 1)),
           model.logistic.empty() ? "-" : fmt::format("{:.3g}", model.logistic_c[trait]),
           decimal_text(threshold), decimal_text(auc(labels, scores)),
           decimal_text(sensitivity(labels, scores, threshold)),
           decimal_text(specificity(labels, scores, threshold))});
    }
  }
}

}  // namespace

double youden_threshold(LabelSpan labels, ScoreSpan scores) {
  const std::vector<OperatingPoint> points = operating_points(labels, scores);
  const auto best = std::ranges::max_element(
      points, {}, [](const OperatingPoint& point) { return point.sensitivity - point.false_positive_rate; });
  return best + 1 == points.end() ? best->threshold : (best->threshold + (best + 1)->threshold) / 2;
}

TrainedModel train_model(const Study& study, std::span<const uint32_t> samples, const Recipe& recipe,
                         uint64_t seed) {
  TrainedModel trained{{.recipe = recipe,
                        .traits = study.traits,
                        .features = choose_features(study.calls, samples, recipe.features),
                        .from_vcf = study.calls.from_vcf,
                        .contigs = study.calls.contigs}};
  Model& model = trained.model;
  for (const uint32_t sample : samples) {
    model.fingerprints.push_back(fingerprint(study.calls, study.calls.samples[sample]));
  }
  std::ranges::sort(model.fingerprints);

  Random random(seed);
  const TrainingSet set = make_training_set(study, samples, model.features, random);
  ByKind held_out;
  if (recipe.kind != ModelKind::logistic)
    held_out[ModelKind::network] = train_networks(set, random.bits(), trained);
  if (recipe.kind != ModelKind::network) held_out[ModelKind::logistic] = train_logistic(set, model);
  add_average(held_out);
  choose_thresholds(set, held_out, trained);
  return trained;
}

}  // namespace metarnn::phenotype
