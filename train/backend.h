// What LibTorch does for the trainer. It lives in a module (train/torch), so that only training loads it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/features/windows.h"
#include "core/model/network.h"
#include "train/learner.h"

namespace metarnn {

// Where and how a network runs.
struct Engine {
  std::optional<int> gpu;  // the CPU if there is none
  bool stock_gru = false;  // torch::nn::GRU in place of our fused layer; a GPU always uses it, through cuDNN
};

// Binary cross-entropy on labelled windows. The data must outlive the learner.
struct WindowTask {
  const Windows* windows;
  std::span<const uint8_t> labels;
  double dropout = 0;  // after each GRU layer and each hidden dense layer
  uint64_t seed = 0;   // of the dropout
};

struct Gpus {
  int count = 0;
  std::string problem;  // why the libraries did not load
};

class Backend {
 public:
  virtual ~Backend() = default;
  // Loads LibTorch's CUDA libraries. Where a GPU is to be used, this is the first call.
  virtual Gpus open_gpus() const = 0;
  // Its weights are in the order of for_each_array. Every window has a live row, and an SNV's centre is live.
  virtual std::unique_ptr<Learner> window_learner(const Network& initial, const WindowTask& task,
                                                  const Engine& engine) const = 0;
  virtual std::vector<float> logits(const Network& network, const Windows& windows,
                                    const Engine& engine) const = 0;
};

// Null in a build without LibTorch.
const Backend* find_backend();
// Throws, saying how to get it, in a build without LibTorch.
const Backend& require_backend();

}  // namespace metarnn

// The module's entry point.
extern "C" const metarnn::Backend* metarnn_torch();
