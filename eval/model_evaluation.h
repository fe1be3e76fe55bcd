// From a store, models and labels to an evaluation.
#pragma once

#include <span>

#include "eval/evaluation.h"
#include "eval/loaded_model.h"

namespace metarnn {

// Each model scores the unseen labels of its own kind, and the cases are pooled.
Evaluation evaluate_models(const Store& store, std::span<const LoadedModel> models,
                           const LabelOptions& labels, TranscriptRule rule, const Resampling& resampling);

}  // namespace metarnn
