// What both kinds of model are fitted to.
#pragma once

#include "phenotype/features.h"

namespace metarnn::phenotype {

// Penalties, epochs and thresholds are chosen by cross-validation in this many folds.
inline constexpr size_t kInnerFolds = 5;

// Each trait has both classes.
struct TrainingSet {
  size_t features = 0;
  size_t traits = 0;
  std::vector<FeatureRow> rows;
  std::vector<std::vector<TraitLabel>> labels;  // [row][trait]
  std::vector<uint32_t> fold;                   // of each row
};

}  // namespace metarnn::phenotype
