// Judging a new model on the validation side of its split.
#pragma once

#include "core/model/scorer.h"
#include "eval/evaluation.h"
#include "train/training_set.h"

namespace metarnn {

// The scores are those of `scorer`, the code that will use the model. Throws unless LibTorch gives the same.
Evaluation validate(const Model& model, const WindowScorer& scorer, const TrainingSet& set);

// What became of the dataset's examples.
Tally count_examples(const TrainingSet& set);

}  // namespace metarnn
