// Training a model: each member of its ensemble, side by side.
#pragma once

#include "core/model/model.h"
#include "train/backend.h"
#include "train/fit.h"
#include "train/training_set.h"

namespace metarnn {

// From the text of --device. Loads LibTorch, and throws InputError if a GPU is asked for and is not usable.
Engine open_engine(std::string_view device);

struct TrainedModel {
  Model model;            // its scores assume an even prior
  std::vector<Fit> fits;  // one for each member
};

// Ignores any search in the recipe.
TrainedModel train_model(const TrainingSet& set, const Recipe& recipe, const Engine& engine);
// Trains again on both sides of the split, each member for as many epochs as was best in its fit.
Model refit_model(TrainingSet set, const Recipe& recipe, const Engine& engine, std::span<const Fit> fits);

}  // namespace metarnn
