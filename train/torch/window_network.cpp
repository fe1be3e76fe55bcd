#include "train/torch/window_network.h"

#include <torch/nn/modules/linear.h>
#include <torch/nn/modules/rnn.h>

#include <numeric>

#include "train/torch/fused_gru.h"
#include "train/torch/objective.h"
#include "train/torch/packed_batch.h"

namespace metarnn {
namespace {

using at::Tensor;

// Shares the vector's memory.
template <typename T>
Tensor view_of(const std::vector<T>& values) {
  return at::from_blob(const_cast<T*>(values.data()), {std::ssize(values)},
                       c10::CppTypeToScalarType<T>::value);
}

class WindowNetwork : public torch::nn::Module {
 public:
  WindowNetwork(const Network& network, const Engine& engine)
      : shape_(network.shape),
        device_(engine.gpu ? at::Device(at::kCUDA, static_cast<at::DeviceIndex>(*engine.gpu)) : at::kCPU),
        stock_gru_(engine.stock_gru || engine.gpu) {
    int64_t inputs = static_cast<int64_t>(shape_.inputs);
    for (const size_t units : shape_.gru) {
      const auto options = torch::nn::GRUOptions(inputs, static_cast<int64_t>(units)).bidirectional(true);
      gru_.emplace_back(register_module("gru" + std::to_string(gru_.size()), torch::nn::GRU(options)));
      inputs = 2 * options.hidden_size();
    }
    for (const DenseWeights& layer : network.dense) {
      const torch::nn::Linear linear(inputs, std::ssize(layer.bias));
      dense_.emplace_back(register_module("dense" + std::to_string(dense_.size()), linear));
      inputs = std::ssize(layer.bias);
    }
    const at::NoGradGuard no_gradients;
    const std::vector<Tensor> targets = parameters();
    auto target = targets.begin();
    for_each_array(network, [&](const std::string&, const std::vector<float>& values, size_t) {
      target->copy_(view_of(values).view_as(*target));
      ++target;
    });
    Module::to(device_);
  }

  // One logit for each window of the batch.
  Tensor forward(const Windows& windows, Examples batch, double dropout_rate, Random* noise) {
    const PackedBatch packed = pack_batch(windows, batch, shape_.kind);
    Tensor x = on_device(packed.x).view({-1, static_cast<int64_t>(shape_.inputs)});
    for (size_t layer = 0; layer < gru_.size(); ++layer) {
      const bool last = layer + 1 == gru_.size();
      x = stock_gru_ ? stock_layer(gru_[layer], x, packed, last) : fused_layer(gru_[layer], x, packed, last);
      x = dropout(x, dropout_rate, noise);
    }
    for (size_t layer = 0; layer + 1 < dense_.size(); ++layer) {
      x = dropout(dense_[layer](x).relu(), dropout_rate, noise);
    }
    return dense_.back()(x).squeeze(1);
  }

  // A copy, since autograd keeps it beyond the vector's life.
  template <typename T>
  Tensor on_device(const std::vector<T>& values) const {
    return view_of(values).to(device_, c10::CppTypeToScalarType<T>::value, false, true);
  }

 private:
  // Both give [rows, 2 x units] in the order of `x`; or for the last layer, the readout, [windows, 2 x
  // units].
  Tensor fused_layer(const torch::nn::GRU& layer, const Tensor& x, const PackedBatch& packed,
                     bool last) const {
    const std::vector<Tensor> weights = layer->all_weights();
    std::vector<Tensor> halves;
    for (size_t direction = 0; direction < 2; ++direction) {
      const Walk& walk = (last ? packed.to_readout : packed.whole)[direction];
      const bool in_order = direction == 0 && !last;
      const Tensor rows = on_device(walk.rows);
      const Tensor states = fused_gru(in_order ? x : x.index_select(0, rows), walk.step_sizes,
                                      at::TensorList(weights).slice(4 * direction, 4));
      halves.push_back(in_order ? states : states.index_select(0, last ? on_device(walk.ends) : rows));
    }
    return at::cat(halves, 1);
  }

  Tensor stock_layer(torch::nn::GRU& layer, const Tensor& x, const PackedBatch& packed, bool last) const {
    const torch::nn::utils::rnn::PackedSequence sequence(x, view_of(packed.whole[0].step_sizes).clone());
    Tensor states = std::get<0>(layer->forward_with_packed_input(sequence)).data();
    if (!last) return states;
    std::vector<Tensor> halves = states.chunk(2, 1);
    for (size_t direction = 0; direction < 2; ++direction) {
      const Walk& walk = packed.to_readout[direction];
      halves[direction] =
          halves[direction].index_select(0, on_device(walk.rows).index_select(0, on_device(walk.ends)));
    }
    return at::cat(halves, 1);
  }

  Shape shape_;
  at::Device device_;
  bool stock_gru_;
  std::vector<torch::nn::GRU> gru_;
  std::vector<torch::nn::Linear> dense_;
};

class WindowObjective : public Objective {
 public:
  WindowObjective(const Network& initial, const WindowTask& task, const Engine& engine)
      : network_(initial, engine), task_(task) {}

  std::vector<Tensor> parameters() const override { return network_.parameters(); }

  Tensor loss(Examples batch, Random* noise) override {
    std::vector<float> labels;
    for (const uint32_t example : batch) labels.push_back(task_.labels[example]);
    return at::binary_cross_entropy_with_logits(network_.forward(*task_.windows, batch, task_.dropout, noise),
                                                network_.on_device(labels));
  }

 private:
  WindowNetwork network_;
  WindowTask task_;
};

}  // namespace

std::unique_ptr<Learner> make_window_learner(const Network& initial, const WindowTask& task,
                                             const Engine& engine) {
  return adam_learner(std::make_unique<WindowObjective>(initial, task, engine), task.seed);
}

std::vector<float> window_logits(const Network& network, const Windows& windows, const Engine& engine) {
  const at::NoGradGuard no_gradients;
  std::vector<uint32_t> all(windows.size());
  std::iota(all.begin(), all.end(), 0);
  const Tensor logits = WindowNetwork(network, engine).forward(windows, all, 0, nullptr).cpu().contiguous();
  return {logits.data_ptr<float>(), logits.data_ptr<float>() + logits.numel()};
}

}  // namespace metarnn
