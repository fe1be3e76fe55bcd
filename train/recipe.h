// A training config, checked against its dataset. docs/training.md describes each key.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/features/dataset.h"
#include "core/io/config.h"
#include "core/model/network.h"
#include "train/fit.h"
#include "train/search/search.h"

namespace metarnn {

// What is kept on one side of the split.
enum class SplitBy : uint8_t { codon, variant, gene };

std::string_view name(SplitBy split);

inline constexpr double kMostDropout = 0.9;

struct Recipe {
  uint64_t seed = 1;
  std::vector<size_t> features;  // among the dataset's
  bool context = true;
  SplitBy split = SplitBy::codon;
  double validation = 0.3;
  double holdout = 0;
  bool refit = false;
  Shape shape;
  double dropout = 0.1;
  size_t ensemble = 1;
  Schedule schedule;
  std::optional<SearchPlan> search;
};

// A list of the units of at least `fewest` layers.
std::vector<size_t> read_layers(const Config& config, size_t fewest);
// The `training:` section. What it leaves out stays as in `schedule`.
void read_schedule(const Config& training, Schedule& schedule);
Recipe read_recipe(const Config& config, const Dataset& dataset);
// A config with every value spelt out, but for the search.
std::string recipe_yaml(const Recipe& recipe, const Dataset& dataset);

}  // namespace metarnn
