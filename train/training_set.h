// A dataset as a recipe sees it: its own features, without the holdout, and split.
#pragma once

#include "core/features/dataset.h"
#include "train/recipe.h"
#include "train/split.h"

namespace metarnn {

struct TrainingSet {
  const Dataset* dataset;
  Preprocessing preprocessing;  // of the recipe's features, imputing from those alone
  Windows windows;              // of the whole dataset, under that preprocessing
  Split split;
  size_t held_out = 0;
  bool has_context = false;  // whether any training window has more than one live row

  size_t count_pathogenic(Examples examples) const;
};

// `name` is what messages call the dataset, which must outlive the result.
TrainingSet make_training_set(const Dataset& dataset, const Recipe& recipe, const std::string& name);

}  // namespace metarnn
