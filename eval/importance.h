// Permutation importance: how much worse a model does when an input no longer belongs to its variant.
#pragma once

#include <string>
#include <vector>

#include "core/features/dataset.h"
#include "core/model/scorer.h"

namespace metarnn {

struct Importance {
  std::string input;
  double auc_drop;
  double log_loss_rise;
};

struct Importances {
  VariantKind kind = VariantKind::snv;
  size_t variants = 0;  // that were used
  size_t shuffles = 0;
  std::vector<Importance> inputs;  // the most important first
};

// One for each feature; for the frequencies together, if there are several; and for a missense window's
// context rows, if any are live. The dataset's windows must be the model's. Each variant's first window is
// used.
Importances permutation_importance(const WindowScorer& scorer, const Dataset& dataset, uint64_t seed = 1);

}  // namespace metarnn
