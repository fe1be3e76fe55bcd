#include "phenotype/network_training.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/io/module.h"
#include "train/network_training.h"
#include "train/recipe_space.h"
#include "train/wide_deep.h"

namespace metarnn::phenotype {
namespace {

// Of each trait. One example of each class is added, since a fold may hold all of a rare one.
std::vector<float> positive_shares(const TrainingSet& set, Examples rows) {
  std::vector<float> shares;
  for (size_t trait = 0; trait < set.traits; ++trait) {
    float positive = 1;
    float labelled = 2;
    for (const uint32_t row : rows) {
      positive += set.labels[row][trait] == TraitLabel::positive ? 1 : 0;
      labelled += set.labels[row][trait] != TraitLabel::unknown ? 1 : 0;
    }
    shares.push_back(positive / labelled);
  }
  return shares;
}

// A row's loss is the mean over its labelled traits, and a label weighs as much as the other class's share.
void fill_example(const TrainingSet& set, std::span<const float> shares, uint32_t row,
                  const WideDeepExample& example) {
  for (const auto& [feature, value] : set.rows[row]) example.inputs[feature] = value;
  const std::vector<TraitLabel>& labels = set.labels[row];
  const auto labelled =
      static_cast<float>(std::ssize(labels) - std::ranges::count(labels, TraitLabel::unknown));
  for (size_t trait = 0; trait < set.traits; ++trait) {
    if (labels[trait] == TraitLabel::unknown) continue;
    const bool positive = labels[trait] == TraitLabel::positive;
    example.labels[trait] = positive ? 1 : 0;
    example.weights[trait] = (positive ? 1 - shares[trait] : shares[trait]) / labelled;
  }
}

std::unique_ptr<Learner> make_learner(const WideDeepTask& task) {
  require_backend();
  std::unique_ptr<Learner> learner;
  module_entry<decltype(metarnn_wide_deep)>("torch", "metarnn_wide_deep")(task, learner);
  return learner;
}

}  // namespace

NetworkFit fit_network(const TrainingSet& set, size_t fold, const NetworkRecipe& recipe, uint64_t seed,
                       const std::function<bool(double)>& go_on) {
  Split split;
  for (uint32_t row = 0; row < set.rows.size(); ++row) {
    (set.fold[row] == fold ? split.validation : split.training).push_back(row);
  }
  const std::vector<float> shares = positive_shares(set, split.training);
  Random random(seed, fold);
  WideDeep network = zero_wide_deep(set.features, recipe.layers, set.traits);
  for (DenseWeights& layer : network) fill_glorot(layer.weight, layer.bias.size(), random);
  const auto fill = [&](uint32_t row, const WideDeepExample& example) {
    fill_example(set, shares, row, example);
  };
  const auto learner = make_learner({set.features, network, fill, recipe.dropout, random.bits()});
  const Fit fitted = fit(*learner, split, recipe.schedule, random.bits(),
                         [&](const Epoch& epoch) { return go_on(epoch.validation_loss); });
  if (fitted.weights.empty()) return {};

  auto next = fitted.weights.begin();
  for (DenseWeights& layer : network) {
    for (std::vector<float>* values : {&layer.weight, &layer.bias}) {
      for (float& value : *values) value = *next++;
    }
  }
  // The class weights made both classes equally likely.
  for (size_t trait = 0; trait < set.traits; ++trait) {
    network.back().bias[trait] += std::log(shares[trait] / (1 - shares[trait]));
  }
  return {std::move(network), fitted.best + 1, fitted.epochs[fitted.best].validation_loss};
}

NetworkRecipe search_network(const TrainingSet& set, const NetworkRecipe& recipe, uint64_t seed) {
  const auto with = [&](const Candidate& candidate) {
    NetworkRecipe result = recipe;
    set_training_values(recipe.search->space, candidate, result.dropout, result.schedule);
    return result;
  };
  const auto run = [&](const Candidate& candidate, const SearchTask::Report& report) {
    fit_network(set, 0, with(candidate), seed, report);
  };
  const std::vector<Trial> trials = run_search(*recipe.search, {run});
  const Trial* best = best_trial(trials);
  if (best == nullptr) reject("every trial of network.search diverged. Search lower learning rates");
  return with(best->candidate);
}

}  // namespace metarnn::phenotype
