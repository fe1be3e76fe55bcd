#include "phenotype/network.h"

#include <Eigen/Core>

namespace metarnn::phenotype {
namespace {

using Vector = Eigen::VectorXf;
using Matrix = Eigen::Map<const Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;

// The layer's first columns meet `hidden`, and any others the features.
Vector apply(const DenseWeights& layer, const Vector& hidden, const FeatureRow& row) {
  const Eigen::Index outputs = std::ssize(layer.bias);
  const Matrix weight(layer.weight.data(), outputs, std::ssize(layer.weight) / outputs);
  Vector result = Eigen::Map<const Vector>(layer.bias.data(), outputs);
  if (hidden.size() > 0) result.noalias() += weight.leftCols(hidden.size()) * hidden;
  if (weight.cols() > hidden.size()) {
    for (const auto& [feature, value] : row) result += weight.col(hidden.size() + feature) * value;
  }
  return result;
}

}  // namespace

WideDeep zero_wide_deep(size_t features, std::span<const size_t> layers, size_t traits) {
  WideDeep network;
  const auto add = [&](size_t outputs, size_t inputs) {
    network.push_back({std::vector<float>(outputs * inputs), std::vector<float>(outputs)});
  };
  for (size_t i = 0; i < layers.size(); ++i) add(layers[i], i == 0 ? features : layers[i - 1]);
  add(traits, (layers.empty() ? 0 : layers.back()) + features);
  return network;
}

std::vector<double> network_logits(const WideDeep& network, std::span<const FeatureRow> rows) {
  // A row at a time, so that its result is the same to the bit whatever other rows there are.
  std::vector<double> logits;
  for (const FeatureRow& row : rows) {
    Vector hidden;
    for (size_t layer = 0; layer + 1 < network.size(); ++layer)
      hidden = apply(network[layer], hidden, row).cwiseMax(0);
    const Vector output = apply(network.back(), hidden, row);
    logits.insert(logits.end(), output.data(), output.data() + output.size());
  }
  return logits;
}

}  // namespace metarnn::phenotype
