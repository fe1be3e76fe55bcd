#include "train/recipe.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "core/model/model.h"
#include "core/text.h"
#include "train/recipe_space.h"

namespace metarnn {
namespace {

size_t find_feature(const Config& item, const Preprocessing& available) {
  const auto found = std::ranges::find(available.features, item.text());
  if (found == available.features.end()) {
    item.reject(fmt::format("names {}, which the dataset lacks.{} It has {}", quote(item.text()),
                            suggestion(item.text(), available.features), join(available.features, ", ")));
  }
  return found - available.features.begin();
}

std::vector<size_t> read_features(const Config& config, const Preprocessing& available) {
  const Config* frequency = config.find("frequency");
  const bool frequency_free = frequency != nullptr && !frequency->boolean();
  const auto barred = [&](size_t feature) {
    return frequency_free && available.uses_frequency[feature] != 0;
  };

  std::vector<size_t> chosen;
  if (const Config* listed = config.find("features")) {
    for (const Config& item : listed->items()) {
      const size_t feature = find_feature(item, available);
      if (std::ranges::count(chosen, feature) > 0) item.reject("names " + quote(item.text()) + " twice");
      if (barred(feature)) {
        item.reject("names " + quote(item.text()) + ", which uses allele frequency, but frequency is false");
      }
      chosen.push_back(feature);
    }
  } else {
    for (size_t feature = 0; feature < available.size(); ++feature) {
      if (!barred(feature)) chosen.push_back(feature);
    }
  }
  if (const Config* excluded = config.find("exclude_features")) {
    for (const Config& item : excluded->items()) std::erase(chosen, find_feature(item, available));
  }
  if (std::ranges::none_of(chosen, [&](size_t feature) { return available.informative[feature] != 0; })) {
    config.reject("leaves no feature that varies. See features, exclude_features and frequency");
  }
  return chosen;
}

SplitBy read_split(const Config& config) {
  for (const SplitBy split : {SplitBy::codon, SplitBy::variant, SplitBy::gene}) {
    if (equals_ignoring_case(config.text(), name(split))) return split;
  }
  config.reject("is " + quote(config.text()) + ", but must be codon, variant or gene");
}

void read_model_section(const Config& model, Recipe& recipe) {
  model.allow_only({"gru", "dense", "dropout", "ensemble"});
  if (const Config* gru = model.find("gru")) recipe.shape.gru = read_layers(*gru, 1);
  if (const Config* dense = model.find("dense")) recipe.shape.dense = read_layers(*dense, 0);
  if (const Config* dropout = model.find("dropout")) recipe.dropout = dropout->number(0, kMostDropout);
  if (const Config* ensemble = model.find("ensemble")) recipe.ensemble = ensemble->integer(1, kMostMembers);
}

}  // namespace

std::vector<size_t> read_layers(const Config& config, size_t fewest) {
  std::vector<size_t> layers;
  for (const Config& item : config.items()) layers.push_back(item.integer(1, kMostUnits));
  if (layers.size() < fewest || layers.size() > kMostLayers) {
    config.reject(fmt::format("must list the units of {} to {} layers, as in [32, 16]", fewest, kMostLayers));
  }
  return layers;
}

void read_schedule(const Config& training, Schedule& schedule) {
  training.allow_only({"learning_rate", "batch_size", "epochs", "patience", "l2", "averaging"});
  if (const Config* rate = training.find("learning_rate")) {
    schedule.learning_rate = rate->number(kLeastLearningRate, kMostLearningRate);
  }
  if (const Config* size = training.find("batch_size"); size && !equals_ignoring_case(size->text(), "auto")) {
    schedule.batch_size = size->integer(1, kLargestBatch);
  }
  if (const Config* epochs = training.find("epochs")) schedule.epochs = epochs->integer(1, kMostEpochs);
  if (const Config* wait = training.find("patience")) schedule.patience = wait->integer(1, kMostEpochs);
  if (const Config* l2 = training.find("l2")) schedule.l2 = l2->number(0, kMostL2);
  if (const Config* averaging = training.find("averaging")) schedule.averaging = averaging->number(0, 100);
}

std::string_view name(SplitBy split) {
  return std::array{"codon", "variant", "gene"}[static_cast<size_t>(split)];
}

Recipe read_recipe(const Config& config, const Dataset& dataset) {
  config.allow_only({"kind", "seed", "features", "exclude_features", "frequency", "context", "split",
                     "validation", "holdout", "refit", "model", "training", "search"});
  if (const Config* kind = config.find("kind"); kind && parse_variant_kind(kind->text()) != dataset.kind) {
    kind->reject(fmt::format("is {}, but the dataset's is {}. Choose another config, or see `dataset --kind`",
                             quote(kind->text()), name(dataset.kind)));
  }

  Recipe recipe;
  if (const Config* seed = config.find("seed")) {
    recipe.seed = seed->integer(0, std::numeric_limits<uint32_t>::max());
  }
  recipe.features = read_features(config, dataset.preprocessing);
  if (const Config* context = config.find("context")) {
    recipe.context = context->boolean();
    if (!recipe.context && dataset.kind == VariantKind::indel) {
      context->reject("cannot be false for indels, whose windows hold nothing else");
    }
  }
  if (const Config* split = config.find("split")) recipe.split = read_split(*split);
  if (const Config* validation = config.find("validation")) recipe.validation = validation->number(0.01, 0.9);
  if (const Config* holdout = config.find("holdout")) recipe.holdout = holdout->number(0, 0.9);
  if (const Config* refit = config.find("refit")) recipe.refit = refit->boolean();

  recipe.shape = {dataset.kind, recipe.features.size(), {16}};
  if (dataset.kind == VariantKind::indel) recipe.shape.gru.push_back(128);
  if (const Config* model = config.find("model")) read_model_section(*model, recipe);
  if (const Config* training = config.find("training")) read_schedule(*training, recipe.schedule);
  for (const Config& section : config.members()) {
    if (section.key() != "search")
      continue;  // find() passes over an empty section, which asks for the defaults
    if (section.is_map() || section.is_null()) {
      recipe.search = read_search_plan(section, recipe);
    } else if (section.boolean()) {
      recipe.search = read_search_plan(Config(), recipe);
    }
  }
  return recipe;
}

std::string recipe_yaml(const Recipe& recipe, const Dataset& dataset) {
  const Schedule& schedule = recipe.schedule;
  std::string yaml = fmt::format(
      "kind: {}\nseed: {}\ncontext: {}\nsplit: {}\nvalidation: {}\nholdout: {}\nrefit: {}\n"
      "model:\n  gru: [{}]\n  dense: [{}]\n  dropout: {}\n  ensemble: {}\n"
      "training:\n  learning_rate: {}\n  batch_size: {}\n  epochs: {}\n  patience: {}\n  l2: {}\n"
      "  averaging: {}\nfeatures:\n",
      name(recipe.shape.kind), recipe.seed, recipe.context, name(recipe.split), recipe.validation,
      recipe.holdout, recipe.refit, fmt::join(recipe.shape.gru, ", "), fmt::join(recipe.shape.dense, ", "),
      recipe.dropout, recipe.ensemble, schedule.learning_rate,
      schedule.batch_size == 0 ? "auto" : std::to_string(schedule.batch_size), schedule.epochs,
      schedule.patience, schedule.l2, schedule.averaging);
  for (const size_t feature : recipe.features) {
    yaml += fmt::format("  - {}\n", yaml_string(dataset.preprocessing.features[feature]));
  }
  return yaml;
}

}  // namespace metarnn
