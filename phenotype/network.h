// Running the wide-and-deep network, without LibTorch.
#pragma once

#include "core/model/network.h"
#include "phenotype/features.h"

namespace metarnn::phenotype {

// Dense layers with ReLU, then the output layer, which reads the last hidden layer and then the features.
// With no hidden layer it is a logistic model.
using WideDeep = std::vector<DenseWeights>;

WideDeep zero_wide_deep(size_t features, std::span<const size_t> layers, size_t traits);

// [row * traits + trait]
std::vector<double> network_logits(const WideDeep& network, std::span<const FeatureRow> rows);

}  // namespace metarnn::phenotype
