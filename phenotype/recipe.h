// A phenotype config. docs/phenotype.md describes each key.
#pragma once

#include "core/io/config.h"
#include "core/io/sample_table.h"
#include "phenotype/features.h"
#include "train/fit.h"
#include "train/search/search.h"

namespace metarnn::phenotype {

enum class ModelKind : uint8_t { logistic, network, average };

std::string_view name(ModelKind kind);
// The kinds that a model of `kind` holds, with itself last.
std::vector<ModelKind> parts_of(ModelKind kind);

// Traits whose metrics are also averaged.
struct TraitGroup {
  std::string name;
  std::vector<std::string> traits;
};

struct NetworkRecipe {
  std::vector<size_t> layers{128, 128};
  double dropout = 0.5;
  Schedule schedule{.learning_rate = 0.003, .epochs = 60, .patience = 5, .l2 = 0.1};
  std::optional<SearchPlan> search;
};

struct Recipe {
  uint64_t seed = 1;
  std::vector<std::string> traits;  // empty for all that the labels have
  std::vector<TraitGroup> groups;
  LabelWords words;
  PoolingRules pooling;
  FeatureRules features;
  ModelKind kind = ModelKind::logistic;
  std::vector<double> logistic_c{0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100};  // ascending
  NetworkRecipe network;
  size_t folds = 10;
  size_t repeats = 5;
  // The config, with its classes spelt out: a model pools as it was trained to, whatever later defaults are.
  std::string yaml;
};

Recipe read_recipe(Config config);

}  // namespace metarnn::phenotype
