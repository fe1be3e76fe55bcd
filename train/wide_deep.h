// Training the multi-task wide-and-deep network of Chen et al. 2019. Each hidden layer is dense, ReLU, batch
// normalisation and dropout; the output layer reads the last of them and then the inputs themselves.
#pragma once

#include <functional>
#include <memory>

#include "core/model/network.h"
#include "train/learner.h"

namespace metarnn {

// One example's row of each of a batch's arrays, all zero until they are filled.
struct WideDeepExample {
  std::span<float> inputs;
  std::span<float> labels;
  std::span<float> weights;  // of each output's cross-entropy, in the example's loss; 0 masks it
};

struct WideDeepTask {
  size_t inputs = 0;
  std::vector<DenseWeights> initial;  // the hidden layers, then the output
  std::function<void(uint32_t example, const WideDeepExample&)> fill;
  double dropout = 0;
  uint64_t seed = 0;  // of the dropout
};

}  // namespace metarnn

// An entry point of the LibTorch module, to be called after require_backend(). A batch has two examples or
// more. The learner's weights() are each layer's weight and bias, shaped as `initial`: every normalisation is
// folded into the layer after it, so that what results is a plain network.
extern "C" void metarnn_wide_deep(const metarnn::WideDeepTask& task,
                                  std::unique_ptr<metarnn::Learner>& learner);
