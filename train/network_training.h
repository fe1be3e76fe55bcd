// Training one network.
#pragma once

#include "core/random.h"
#include "train/backend.h"
#include "train/fit.h"
#include "train/training_set.h"

namespace metarnn {

struct TrainedNetwork {
  Network
      network;  // as at the best epoch, with the training set's own prior; zero if no epoch had a finite loss
  Fit fit;
};

// `member` picks one of the recipe's seeds. For `go_on`, see fit.
TrainedNetwork train_network(const TrainingSet& set, const Recipe& recipe, size_t member,
                             const Engine& engine, const std::function<bool(const Epoch&)>& go_on);

// Initial weights, [outputs, inputs] (Glorot and Bengio 2010).
void fill_glorot(std::vector<float>& weights, size_t outputs, Random& random);
// The log odds of a training example being pathogenic.
double training_log_odds(const TrainingSet& set);

}  // namespace metarnn
