// A network's shape and weights, as plain arrays.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/genome/variant.h"

namespace metarnn {

// Limits, well above the paper's search space.
inline constexpr size_t kMostLayers = 8;
inline constexpr size_t kMostUnits = 1024;

// Stacked bidirectional GRUs, then dense layers with ReLU, then one output. A masked row is skipped: no state
// changes, and no layer sees it. The dense layers read the forward state and then the backward state: for
// SNVs those at the centre row, and for indels each direction's last.
struct Shape {
  VariantKind kind = VariantKind::snv;
  size_t inputs = 0;
  std::vector<size_t> gru;    // units in each direction of each layer
  std::vector<size_t> dense;  // units of each hidden dense layer; the output layer is not listed

  // "BiGRU(16), dense(32), sigmoid"
  std::string text() const;
  friend bool operator==(const Shape&, const Shape&) = default;
};

// One direction of one layer, in LibTorch's layout, with gates in the order r, z, n:
//   r = sigmoid(Wr x + br + Ur h + cr)     z = sigmoid(Wz x + bz + Uz h + cz)
//   n = tanh(Wn x + bn + r * (Un h + cn))  h' = (1 - z) * n + z * h
struct GruWeights {
  std::vector<float> input;           // W [3 x units, inputs]
  std::vector<float> recurrent;       // U [3 x units, units]
  std::vector<float> input_bias;      // b [3 x units]
  std::vector<float> recurrent_bias;  // c [3 x units]

  friend bool operator==(const GruWeights&, const GruWeights&) = default;
};

struct DenseWeights {
  std::vector<float> weight;  // [outputs, inputs]
  std::vector<float> bias;    // [outputs]

  friend bool operator==(const DenseWeights&, const DenseWeights&) = default;
};

struct Network {
  Shape shape;
  std::vector<std::array<GruWeights, 2>> gru;  // forward, backward
  std::vector<DenseWeights> dense;             // the hidden layers, then the output, which gives a logit

  friend bool operator==(const Network&, const Network&) = default;
};

// A network of the shape with every weight zero.
Network zero_network(const Shape& shape);
// Weights of about the size that training gives, for benchmarks and tests.
Network random_network(const Shape& shape, uint64_t seed);
size_t parameter_count(const Network& network);

// Calls visit(name, values, rows) for each of a network's arrays; `rows` is its first dimension.
template <typename NetworkType, typename Visit>
void for_each_array(NetworkType& network, Visit visit) {
  for (size_t layer = 0; layer < network.gru.size(); ++layer) {
    for (size_t direction = 0; direction < 2; ++direction) {
      const std::string prefix =
          "gru" + std::to_string(layer) + (direction == 0 ? "/forward/" : "/backward/");
      auto& weights = network.gru[layer][direction];
      const size_t rows = 3 * network.shape.gru[layer];
      visit(prefix + "input", weights.input, rows);
      visit(prefix + "recurrent", weights.recurrent, rows);
      visit(prefix + "input_bias", weights.input_bias, rows);
      visit(prefix + "recurrent_bias", weights.recurrent_bias, rows);
    }
  }
  for (size_t layer = 0; layer < network.dense.size(); ++layer) {
    const std::string prefix = "dense" + std::to_string(layer) + "/";
    auto& weights = network.dense[layer];
    visit(prefix + "weight", weights.weight, weights.bias.size());
    visit(prefix + "bias", weights.bias, weights.bias.size());
  }
}

}  // namespace metarnn
