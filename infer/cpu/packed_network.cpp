#include "infer/cpu/packed_network.h"

#include <algorithm>
#include <new>
#include <numbers>

namespace metarnn::cpu {
namespace {

// Where each of a layer's values lies in a padded row.
struct Layout {
  std::vector<size_t> places;
  size_t width = 0;
};

// `groups` runs of `count` values, each padded to `padded`.
Layout padded_groups(size_t groups, size_t count, size_t padded) {
  Layout layout{{}, groups * padded};
  for (size_t i = 0; i < groups * count; ++i) layout.places.push_back(i / count * padded + i % count);
  return layout;
}

template <typename Scale>
Matrix pack_matrix(std::span<const float> weights, std::span<const float> bias, const Layout& in,
                   const Layout& out, size_t lanes, Scale scale) {
  const size_t panel = 3 * lanes;
  const size_t outputs = round_up(out.width, panel);
  Matrix matrix{in.width, outputs, Floats(in.width * outputs), Floats(outputs)};
  for (size_t o = 0; o < out.places.size(); ++o) {
    const size_t column = out.places[o];
    matrix.bias[column] = static_cast<float>(scale(o) * bias[o]);
    for (size_t i = 0; i < in.places.size(); ++i) {
      matrix.panels[(column / panel * in.width + in.places[i]) * panel + column % panel] =
          static_cast<float>(scale(o) * weights[o * in.places.size() + i]);
    }
  }
  return matrix;
}

}  // namespace

float* Floats::reserve(size_t size) {
  if (size > size_) {
    size_ = std::max(size, size_ + size_ / 2);
    values_ = hwy::AllocateAligned<float>(size_);
    if (!values_) throw std::bad_alloc();
    std::fill_n(values_.get(), size_, 0.0F);
  }
  return values_.get();
}

PackedNetwork pack(const Network& network, size_t lanes, std::span<const size_t> places, size_t width) {
  PackedNetwork packed;
  Layout in{{places.begin(), places.end()}, width};
  for (size_t layer = 0; layer < network.gru.size(); ++layer) {
    const size_t units = network.shape.gru[layer];
    const size_t padded = round_up(units, kWidestVector);
    const Layout gates = padded_groups(3, units, padded);
    const auto scale = [&](size_t gate_row) {
      return (gate_row < 2 * units ? -1 : -2) * std::numbers::log2e;
    };
    PackedLayer& result = packed.gru.emplace_back(PackedLayer{padded});
    for (size_t direction = 0; direction < 2; ++direction) {
      const GruWeights& weights = network.gru[layer][direction];
      result.directions[direction] = {pack_matrix(weights.input, weights.input_bias, in, gates, lanes, scale),
                                      pack_matrix(weights.recurrent, weights.recurrent_bias,
                                                  padded_groups(1, units, padded), gates, lanes, scale)};
    }
    in = padded_groups(2, units, padded);
  }
  for (size_t layer = 0; layer < network.shape.dense.size(); ++layer) {
    const size_t units = network.shape.dense[layer];
    const Layout out = padded_groups(1, units, round_up(units, lanes));
    const DenseWeights& weights = network.dense[layer];
    packed.hidden.push_back(
        pack_matrix(weights.weight, weights.bias, in, out, lanes, [](size_t) { return 1.0; }));
    in = out;
  }
  packed.output.reserve(round_up(in.width, 3 * lanes));
  for (size_t i = 0; i < in.places.size(); ++i) packed.output[in.places[i]] = network.dense.back().weight[i];
  packed.output_bias = network.dense.back().bias[0];
  return packed;
}

}  // namespace metarnn::cpu
