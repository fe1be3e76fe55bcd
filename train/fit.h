// The training loop: shuffled batches, and early stopping on the validation loss.
#pragma once

#include <functional>

#include "train/learner.h"
#include "train/split.h"

namespace metarnn {

// Limits on a schedule.
inline constexpr double kLeastLearningRate = 1e-8;
inline constexpr double kMostLearningRate = 1;
inline constexpr size_t kLargestBatch = 8192;
inline constexpr size_t kMostEpochs = 10'000;
inline constexpr double kMostL2 = 10'000;

// docs/training.md describes each.
struct Schedule {
  double learning_rate = 0.005;
  size_t batch_size = 0;  // 0 chooses one by the number of examples
  size_t epochs = 200;
  size_t patience = 15;
  double l2 = 5;
  double averaging = 3;
};

struct Epoch {
  double training_loss;  // the mean over its batches, with dropout
  double validation_loss;
  double seconds;
};

struct Fit {
  std::vector<Epoch> epochs;
  size_t best = 0;             // the epoch with the least validation loss, counted from 0
  std::vector<float> weights;  // at that epoch
  bool diverged = false;       // the last epoch's losses are not finite
};

size_t batch_size(const Schedule& schedule, size_t examples);

// `go_on` sees each epoch, and may end the training. Without validation examples every epoch is run and the
// last is kept, and the training loss stands in for theirs.
Fit fit(Learner& learner, const Split& split, const Schedule& schedule, uint64_t seed,
        const std::function<bool(const Epoch&)>& go_on);

}  // namespace metarnn
