// What a kind of network must provide to be trained, and the learner that trains any of them.
#pragma once

#include <ATen/core/Tensor.h>

#include <memory>
#include <vector>

#include "core/random.h"
#include "train/learner.h"

namespace metarnn {

// A network with its data and its loss.
class Objective {
 public:
  virtual ~Objective() = default;
  // Those of one dimension are biases.
  virtual std::vector<at::Tensor> parameters() const = 0;
  // The mean over the batch. `noise` is for dropout, and null when evaluating.
  virtual at::Tensor loss(Examples batch, Random* noise) = 0;
};

std::unique_ptr<Learner> adam_learner(std::unique_ptr<Objective> objective, uint64_t seed);

// Does nothing without `noise`. LibTorch's own draws from a generator that all threads share, so learners
// that run side by side would not repeat.
at::Tensor dropout(const at::Tensor& values, double rate, Random* noise);

}  // namespace metarnn
