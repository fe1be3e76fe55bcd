// The report that `train` writes: that of `evaluate`, on the validation side, with learning and search
// curves.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "eval/evaluation.h"
#include "train/model_training.h"
#include "train/recipe_search.h"

namespace metarnn {

struct TrainingRun {
  Recipe recipe;  // as asked for
  std::optional<RecipeSearch> search;
  TrainedModel trained;
  Evaluation evaluation;
};

// What a user must know before relying on the model.
std::vector<std::string> training_warnings(const TrainingRun& run);
// A few lines for the terminal.
std::vector<std::string> training_summary(const TrainingRun& run);
std::string training_html(const TrainingRun& run, const std::string& model_name);
// A table with a line for each epoch of each member.
std::string epochs_text(const TrainedModel& trained);

}  // namespace metarnn
