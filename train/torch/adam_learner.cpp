#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/_foreach_copy.h>
#include <ATen/ops/_foreach_lerp.h>
#include <ATen/ops/_fused_adam.h>
#include <torch/csrc/autograd/autograd.h>

#include <algorithm>

#include "train/torch/dropout_mask.h"
#include "train/torch/objective.h"

namespace metarnn {
namespace {

using Tensors = std::vector<at::Tensor>;

constexpr double kBeta1 = 0.9;
constexpr double kBeta2 = 0.999;
constexpr double kEpsilon = 1e-8;
constexpr size_t kEvaluationBatch = 512;

// Keeps LibTorch on the calling thread, so that sums do not depend on the thread count, and rounds to zero
// the weights that decay to denormals, which some processors multiply a hundred times slower.
class Computing {
 public:
  Computing() {
    at::internal::lazy_init_num_threads();
    at::globalContext().setFlushDenormal(true);
  }
  ~Computing() { at::globalContext().setFlushDenormal(false); }
  Computing(const Computing&) = delete;
  Computing& operator=(const Computing&) = delete;
};

Tensors copies(const Tensors& tensors) {
  Tensors result;
  for (const at::Tensor& tensor : tensors) result.push_back(tensor.detach().clone());
  return result;
}

std::vector<float> flatten(const Tensors& tensors) {
  std::vector<float> values;
  for (const at::Tensor& tensor : tensors) {
    const at::Tensor plain = tensor.cpu().contiguous();
    values.insert(values.end(), plain.data_ptr<float>(), plain.data_ptr<float>() + plain.numel());
  }
  return values;
}

// LibTorch's fused Adam: one call for many arrays, where torch::optim::Adam makes ten for each.
struct AdamGroup {
  std::vector<size_t> members;  // among the learner's parameters
  Tensors parameters;
  Tensors means;
  Tensors squares;

  void add(size_t member, const at::Tensor& parameter) {
    members.push_back(member);
    parameters.push_back(parameter);
    means.push_back(parameter.new_zeros(parameter.sizes()));
    squares.push_back(parameter.new_zeros(parameter.sizes()));
  }

  void step(const Tensors& all_gradients, const at::Tensor& steps, double learning_rate, double decay) const {
    if (members.empty()) return;
    Tensors gradients;
    for (const size_t member : members) gradients.push_back(all_gradients[member].contiguous());
    at::_fused_adam_(parameters, gradients, means, squares, {}, Tensors(members.size(), steps), learning_rate,
                     kBeta1, kBeta2, decay, kEpsilon, false, false);
  }
};

class AdamLearner : public Learner {
 public:
  AdamLearner(std::unique_ptr<Objective> objective, uint64_t seed)
      : objective_(std::move(objective)),
        parameters_(objective_->parameters()),
        averages_(copies(parameters_)),
        steps_(parameters_.front().new_zeros({})),
        noise_(seed) {
    for (size_t i = 0; i < parameters_.size(); ++i) {
      (parameters_[i].dim() == 1 ? biases_ : weights_).add(i, parameters_[i]);
    }
  }

  double step(Examples batch, const Update& update) override {
    const Computing computing;
    const at::Tensor loss = objective_->loss(batch, &noise_);
    const Tensors gradients = torch::autograd::grad({loss}, parameters_);
    const at::NoGradGuard no_gradients;
    steps_.add_(1);
    weights_.step(gradients, steps_, update.learning_rate, update.weight_decay);
    biases_.step(gradients, steps_, update.learning_rate, 0);
    at::_foreach_lerp_(averages_, parameters_, update.averaging);
    return loss.item<double>();
  }

  double loss(Examples examples) override {
    const Computing computing;
    const at::NoGradGuard no_gradients;
    const Tensors stepped = copies(parameters_);
    at::_foreach_copy_(parameters_, averages_);
    double total = 0;
    for (size_t first = 0; first < examples.size(); first += kEvaluationBatch) {
      const Examples batch = examples.subspan(first, std::min(kEvaluationBatch, examples.size() - first));
      total += objective_->loss(batch, nullptr).item<double>() * static_cast<double>(batch.size());
    }
    at::_foreach_copy_(parameters_, stepped);
    return total / static_cast<double>(examples.size());
  }

  std::vector<float> weights() const override { return flatten(averages_); }

  std::vector<float> gradient(Examples batch) override {
    const Computing computing;
    return flatten(torch::autograd::grad({objective_->loss(batch, nullptr)}, parameters_));
  }

 private:
  std::unique_ptr<Objective> objective_;
  Tensors parameters_;
  Tensors averages_;
  at::Tensor steps_;
  AdamGroup weights_;
  AdamGroup biases_;
  Random noise_;
};

}  // namespace

std::unique_ptr<Learner> adam_learner(std::unique_ptr<Objective> objective, uint64_t seed) {
  return std::make_unique<AdamLearner>(std::move(objective), seed);
}

at::Tensor dropout(const at::Tensor& values, double rate, Random* noise) {
  if (noise == nullptr || rate == 0) return values;
  const at::Tensor mask = values.new_empty(values.sizes(), values.options().device(at::kCPU));
  draw_dropout_mask({mask.data_ptr<float>(), static_cast<size_t>(mask.numel())}, rate, *noise);
  return values.mul(mask.to(values.device()));
}

}  // namespace metarnn
