// Fitting wide-and-deep networks, which is all that needs LibTorch.
#pragma once

#include "phenotype/network.h"
#include "phenotype/recipe.h"
#include "phenotype/training_set.h"

namespace metarnn::phenotype {

struct NetworkFit {
  WideDeep network;   // its logits are for the training rows' own share of positives; empty if it diverged
  size_t epochs = 0;  // up to the best one
  // The class-weighted loss on the fold that was left out.
  double held_out_loss = 0;
};

// On the rows outside `fold`, until the loss within it stops falling. `go_on` sees each epoch's, and may end
// it.
NetworkFit fit_network(const TrainingSet& set, size_t fold, const NetworkRecipe& recipe, uint64_t seed,
                       const std::function<bool(double loss)>& go_on);

// The recipe with the best values that its search finds on the first fold.
NetworkRecipe search_network(const TrainingSet& set, const NetworkRecipe& recipe, uint64_t seed);

}  // namespace metarnn::phenotype
