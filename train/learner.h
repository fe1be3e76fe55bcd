// A network in training, with its data and its optimiser. The training loop needs to know no more than this.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace metarnn {

// Indices into a learner's data.
using Examples = std::span<const uint32_t>;

// One step of Adam.
struct Update {
  double learning_rate = 0;
  double weight_decay = 0;  // this multiple of each weight is added to its gradient; biases are spared
  double averaging = 1;     // how far the averaged weights then move towards the new ones
};

// Besides the weights that it steps, a learner keeps their running average, and that is the model: it has
// less of the noise of single batches. Used by one thread at a time; learners run side by side.
class Learner {
 public:
  virtual ~Learner() = default;
  // Returns the batch's mean loss before the step, with dropout.
  virtual double step(Examples batch, const Update& update) = 0;
  // The mean loss under the averaged weights, without dropout.
  virtual double loss(Examples examples) = 0;
  // The averaged weights, array after array.
  virtual std::vector<float> weights() const = 0;
  // Of the batch's mean loss without dropout, in the same order. It shows whether two engines agree.
  virtual std::vector<float> gradient(Examples batch) = 0;
};

}  // namespace metarnn
