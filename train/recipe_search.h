// Searching for the recipe with the least validation loss.
#pragma once

#include "core/io/file_descriptor.h"
#include "train/backend.h"
#include "train/training_set.h"

namespace metarnn {

struct RecipeSearch {
  Recipe winner;
  std::vector<Trial> trials;
  size_t resumed = 0;  // how many of them an earlier run had logged
};

// The name of the search's log. It has a hash of all that trials depend on, so a search resumes from its own
// log alone, and never replaces another's.
std::string trial_log_name(const Recipe& recipe, const Dataset& dataset, std::string_view dataset_checksum);

// `recipe` has a search. `say` gets a line for each trial.
RecipeSearch search_recipes(const TrainingSet& set, const Recipe& recipe, const Engine& engine,
                            const Path& log_path, const std::function<void(std::string_view)>& say);

// The multiply-adds for one window with this many live rows, where no work is shared between windows.
double scoring_cost(const Shape& shape, double live_rows);

}  // namespace metarnn
