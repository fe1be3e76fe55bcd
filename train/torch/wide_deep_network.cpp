#include <ATen/ops/batch_norm.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/zeros.h>

#include <cmath>

#include "core/io/module.h"
#include "train/torch/objective.h"
#include "train/wide_deep.h"

namespace metarnn {
namespace {

using at::Tensor;

// Of batch normalisation. The running statistics span about twenty batches.
constexpr double kMomentum = 0.05;
constexpr double kEpsilon = 1e-3;

std::span<float> values_of(const Tensor& tensor) {
  return {tensor.data_ptr<float>(), static_cast<size_t>(tensor.numel())};
}

Tensor parameter(const std::vector<float>& values, at::IntArrayRef sizes) {
  Tensor tensor = at::zeros(sizes);
  std::ranges::copy(values, values_of(tensor).begin());
  return tensor.requires_grad_();
}

class WideDeepObjective : public Objective {
 public:
  explicit WideDeepObjective(const WideDeepTask& task) : task_(task) {
    for (const DenseWeights& layer : task.initial) {
      const int64_t units = std::ssize(layer.bias);
      dense_.push_back({parameter(layer.weight, {units, std::ssize(layer.weight) / units}),
                        parameter(layer.bias, {units})});
      if (dense_.size() == task.initial.size()) break;
      norms_.push_back({at::zeros({units}).fill_(1).requires_grad_(), at::zeros({units}).requires_grad_(),
                        at::zeros({units}), at::zeros({units}).fill_(1)});
    }
  }

  std::vector<Tensor> parameters() const override {
    std::vector<Tensor> all;
    for (const Dense& layer : dense_) all.insert(all.end(), {layer.weight, layer.bias});
    for (const Norm& norm : norms_) all.insert(all.end(), {norm.scale, norm.shift});
    return all;
  }

  Tensor loss(Examples batch, Random* noise) override {
    const int64_t size = std::ssize(batch);
    const Tensor inputs = at::zeros({size, static_cast<int64_t>(task_.inputs)});
    const Tensor labels = at::zeros({size, dense_.back().bias.numel()});
    const Tensor weights = at::zeros(labels.sizes());
    for (size_t i = 0; i < batch.size(); ++i) {
      const auto row = [&](const Tensor& array) {
        return values_of(array).subspan(i * array.size(1), array.size(1));
      };
      task_.fill(batch[i], {row(inputs), row(labels), row(weights)});
    }

    Tensor x = inputs;
    for (size_t i = 0; i < norms_.size(); ++i) {
      const Norm& norm = norms_[i];
      x = at::linear(x, dense_[i].weight, dense_[i].bias).relu();
      x = at::batch_norm(x, norm.scale, norm.shift, norm.mean, norm.variance, noise != nullptr, kMomentum,
                         kEpsilon, false);
      x = dropout(x, task_.dropout, noise);
    }
    const Tensor logits = at::linear(at::cat({x, inputs}, 1), dense_.back().weight, dense_.back().bias);
    return at::binary_cross_entropy_with_logits(logits, labels, weights, {}, at::Reduction::Sum).div(size);
  }

  // From values in the order of parameters() to those of the dense layers alone.
  std::vector<float> fold(std::vector<float> values) const {
    std::vector<std::span<float>> arrays;
    size_t first = 0;
    for (const Tensor& tensor : parameters()) {
      arrays.push_back(std::span(values).subspan(first, tensor.numel()));
      first += tensor.numel();
    }
    const auto norm_arrays = std::span(arrays).subspan(2 * dense_.size());
    for (size_t i = 0; i < norms_.size(); ++i) {
      const std::span<float> weight = arrays[2 * i + 2];
      const std::span<float> bias = arrays[2 * i + 3];
      const std::span<float> mean = values_of(norms_[i].mean);
      const std::span<float> variance = values_of(norms_[i].variance);
      const size_t width = weight.size() / bias.size();
      for (size_t unit = 0; unit < mean.size(); ++unit) {
        const float scale =
            norm_arrays[2 * i][unit] / std::sqrt(variance[unit] + static_cast<float>(kEpsilon));
        const float shift = norm_arrays[2 * i + 1][unit] - mean[unit] * scale;
        for (size_t output = 0; output < bias.size(); ++output) {
          bias[output] += weight[output * width + unit] * shift;
          weight[output * width + unit] *= scale;
        }
      }
    }
    values.resize(norm_arrays.front().data() - values.data());
    return values;
  }

 private:
  struct Dense {
    Tensor weight;
    Tensor bias;
  };
  struct Norm {
    Tensor scale;
    Tensor shift;
    Tensor mean;
    Tensor variance;
  };

  WideDeepTask task_;
  std::vector<Dense> dense_;
  std::vector<Norm> norms_;
};

// Adam knows nothing of the running statistics, which are part of the model too.
class WideDeepLearner : public Learner {
 public:
  WideDeepLearner(std::unique_ptr<WideDeepObjective> objective, uint64_t seed)
      : objective_(objective.get()), adam_(adam_learner(std::move(objective), seed)) {}

  double step(Examples batch, const Update& update) override { return adam_->step(batch, update); }
  double loss(Examples examples) override { return adam_->loss(examples); }
  std::vector<float> weights() const override { return objective_->fold(adam_->weights()); }
  std::vector<float> gradient(Examples batch) override { return adam_->gradient(batch); }

 private:
  const WideDeepObjective* objective_;  // which adam_ owns
  std::unique_ptr<Learner> adam_;
};

}  // namespace
}  // namespace metarnn

METARNN_MODULE_ENTRY void metarnn_wide_deep(const metarnn::WideDeepTask& task,
                                            std::unique_ptr<metarnn::Learner>& learner) {
  learner = std::make_unique<metarnn::WideDeepLearner>(std::make_unique<metarnn::WideDeepObjective>(task),
                                                       task.seed);
}
