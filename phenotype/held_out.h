// Predicting labelled samples that a model has not seen: a test set, or the folds of cross-validation.
#pragma once

#include "phenotype/model.h"
#include "phenotype/study.h"

namespace metarnn::phenotype {

// One prediction of every sample of a study, at [sample * traits + trait].
struct HeldOut {
  ByKind probabilities;
  ByKind margins;              // each probability less its model's threshold
  std::vector<uint32_t> fold;  // of each sample
};

// One for each repeat. Features, penalties, epochs and thresholds are all chosen within each training fold.
std::vector<HeldOut> cross_validate(const Study& study, const Recipe& recipe);

// Counts and removes the samples that the model was trained on.
void leave_out_seen(PooledCalls& calls, TraitTable& labels, const Model& model, Tally& counts);
HeldOut predict_study(const Study& study, const Model& model);

}  // namespace metarnn::phenotype
