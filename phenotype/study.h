// Samples that have both calls and labels, and their division into folds.
#pragma once

#include <span>

#include "core/random.h"
#include "phenotype/recipe.h"

namespace metarnn::phenotype {

using LabelRow = std::vector<TraitLabel>;

struct Study {
  // Its samples each have a label for some trait. They are sorted by name, so that no result depends on the
  // order of a file's rows.
  PooledCalls calls;
  std::vector<LabelRow> labels;
  std::vector<std::string> traits;
  std::string labels_file;

  size_t size() const { return labels.size(); }
};

// Samples that lack either are counted and left out.
Study match_samples(PooledCalls calls, const TraitTable& table, Tally& counts);
// Refuses a study from which `recipe` cannot learn.
void check_trainable(const Study& study, const Recipe& recipe);

// The fold of each of `samples`. Folds are equal in size, and as alike in their labels as several traits
// allow.
std::vector<uint32_t> draw_folds(const Study& study, std::span<const uint32_t> samples, size_t folds,
                                 Random& random);

}  // namespace metarnn::phenotype
