#include "phenotype/recipe.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/text.h"
#include "train/recipe_space.h"

namespace metarnn::phenotype {
namespace {

// In the terms of bcftools csq and SnpEff. Synonymous and intronic variants have no pool.
constexpr std::string_view kDefaultClasses = R"(classes=[
  {name: loss_of_function, any: [frameshift, stop_gained, start_lost, splice_acceptor, splice_donor]},
  {name: inframe_indel, any: [inframe_insertion, inframe_deletion, inframe_altering,
    conservative_inframe_insertion, conservative_inframe_deletion,
    disruptive_inframe_insertion, disruptive_inframe_deletion]},
  {name: missense, any: [missense, stop_lost]},
  {name: noncoding, any: [upstream_gene, 5_prime_utr, 5_prime_UTR, non_coding, non_coding_transcript_exon,
    intragenic]}])";

constexpr int64_t kMostCarriers = std::numeric_limits<uint32_t>::max();
constexpr size_t kMostPenalties = 100;
// Even batches of this size have two examples or more, as batch normalisation needs.
constexpr size_t kSmallestBatch = 4;

std::vector<std::string> texts_of(const Config& section, std::string_view key) {
  const Config* list = section.find(key);
  return list != nullptr ? list->texts() : std::vector<std::string>();
}

void require_distinct(const Config& config, std::vector<std::string> names) {
  for (std::string& name : names) name = to_lower(name);
  std::ranges::sort(names);
  const auto twice = std::ranges::adjacent_find(names);
  if (twice != names.end()) config.reject("names " + quote(*twice) + " twice");
}

LabelWords read_words(const Config& labels) {
  labels.allow_only({"positive", "negative"});
  LabelWords words{texts_of(labels, "positive"), texts_of(labels, "negative")};
  std::vector<std::string> all = words.positive;
  all.insert(all.end(), words.negative.begin(), words.negative.end());
  require_distinct(labels, all);
  return words;
}

NameRules read_names(const Config& names) {
  names.allow_only({"separator", "types", "identity", "letters_only", "ignore_endings"});
  NameRules rules{.types = texts_of(names, "types"), .ignore_endings = texts_of(names, "ignore_endings")};
  if (const Config* separator = names.find("separator")) {
    if (separator->text().size() != 1) separator->reject("must be one character");
    rules.separator = separator->text().front();
  }
  if (const Config* identity = names.find("identity")) rules.identity = identity->integer(1, 100);
  if (const Config* field = names.find("letters_only")) rules.letters_only = field->integer(1, 100);
  return rules;
}

std::vector<VariantClass> read_classes(const Config& list) {
  std::vector<VariantClass> classes;
  for (const Config& item : list.items()) {
    item.allow_only({"name", "any", "and_any"});
    classes.push_back({item.require("name").text(), item.require("any").texts(), texts_of(item, "and_any")});
  }
  return classes;
}

FeatureRules read_features(const Config& features) {
  features.allow_only({"min_carriers", "pools", "min_pool_carriers", "missing"});
  FeatureRules rules;
  if (const Config* least = features.find("min_carriers"))
    rules.min_carriers = least->integer(1, kMostCarriers);
  if (const Config* pools = features.find("pools")) rules.pools = pools->boolean();
  if (const Config* least = features.find("min_pool_carriers")) {
    rules.min_pool_carriers = least->integer(1, kMostCarriers);
  }
  if (const Config* missing = features.find("missing");
      missing && !equals_ignoring_case(missing->text(), "mean")) {
    rules.missing = static_cast<float>(missing->number(0, 1));
  }
  return rules;
}

ModelKind read_kind(const Config& config) {
  for (const ModelKind kind : parts_of(ModelKind::average)) {
    if (equals_ignoring_case(config.text(), name(kind))) return kind;
  }
  config.reject("is " + quote(config.text()) + ", but must be logistic, network or average");
}

std::vector<double> read_c(const Config& list) {
  std::vector<double> values;
  for (const Config& item : list.items()) values.push_back(item.number(1e-6, 1e6));
  if (values.empty() || values.size() > kMostPenalties) list.reject("must list 1 to 100 values");
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

NetworkRecipe read_network(const Config& config, uint64_t seed) {
  config.allow_only({"layers", "dropout", "training", "search"});
  NetworkRecipe network;
  if (const Config* layers = config.find("layers")) network.layers = read_layers(*layers, 1);
  if (const Config* dropout = config.find("dropout")) network.dropout = dropout->number(0, kMostDropout);
  if (const Config* training = config.find("training")) {
    read_schedule(*training, network.schedule);
    if (network.schedule.batch_size > 0 && network.schedule.batch_size < kSmallestBatch) {
      training->require("batch_size").reject("must be at least 4, for batch normalisation");
    }
  }
  if (const Config* search = config.find("search")) {
    network.search = read_search_settings(*search, seed);
    const Config& space = search->require("space");
    space.allow_only({"dropout", "learning_rate", "l2"});
    add_training_ranges(*network.search, space, network.dropout, network.schedule);
    if (network.search->space.empty()) space.reject("varies nothing");
  }
  return network;
}

}  // namespace

std::string_view name(ModelKind kind) {
  return std::array{"logistic", "network", "average"}[static_cast<size_t>(kind)];
}

std::vector<ModelKind> parts_of(ModelKind kind) {
  if (kind != ModelKind::average) return {kind};
  return {ModelKind::logistic, ModelKind::network, ModelKind::average};
}

Recipe read_recipe(Config config) {
  config.allow_only({"seed", "traits", "trait_groups", "labels", "names", "genes", "classes", "features",
                     "model", "logistic", "network", "cv"});
  if (config.find("classes") == nullptr) config.set(kDefaultClasses);
  Recipe recipe{.traits = texts_of(config, "traits"), .yaml = config.to_yaml()};
  if (const Config* seed = config.find("seed"))
    recipe.seed = seed->integer(0, std::numeric_limits<uint32_t>::max());
  if (const Config* traits = config.find("traits")) require_distinct(*traits, recipe.traits);
  if (const Config* groups = config.find("trait_groups")) {
    for (const Config& group : groups->members()) {
      recipe.groups.push_back({group.key(), group.texts()});
      require_distinct(group, recipe.groups.back().traits);
      if (recipe.groups.back().traits.empty()) group.reject("lists no trait");
    }
  }
  if (const Config* labels = config.find("labels")) recipe.words = read_words(*labels);
  if (const Config* names = config.find("names")) recipe.pooling.names = read_names(*names);
  recipe.pooling.genes = texts_of(config, "genes");
  recipe.pooling.classes = read_classes(config.require("classes"));
  if (const Config* features = config.find("features")) recipe.features = read_features(*features);
  if (const Config* model = config.find("model")) recipe.kind = read_kind(*model);
  if (const Config* logistic = config.find("logistic")) {
    logistic->allow_only({"C"});
    if (const Config* values = logistic->find("C")) recipe.logistic_c = read_c(*values);
  }
  if (const Config* network = config.find("network")) recipe.network = read_network(*network, recipe.seed);
  if (const Config* cv = config.find("cv")) {
    cv->allow_only({"folds", "repeats"});
    if (const Config* folds = cv->find("folds")) recipe.folds = folds->integer(2, 100);
    if (const Config* repeats = cv->find("repeats")) recipe.repeats = repeats->integer(1, 100);
  }
  return recipe;
}

}  // namespace metarnn::phenotype
