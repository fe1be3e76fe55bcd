#include "cuda/weights.h"

#include <numbers>

namespace metarnn::gpu {
namespace {

// A dimension of several parts, such as gates or directions, each padded on its own.
struct Padding {
  size_t parts;
  size_t real;
  size_t padded;

  size_t size() const { return parts * padded; }
  bool has(size_t index) const { return index % padded < real; }
  size_t source(size_t index) const { return index / padded * real + index % padded; }
};

Padding unpadded(size_t size) {
  return {1, size, size};
}
Padding in_tiles(size_t parts, size_t size) {
  return {parts, size, divide_up(size, kTile) * kTile};
}

struct Matrix {
  size_t rows;
  size_t columns;
  std::vector<float> values;

  const float* row(size_t index) const { return &values[index * columns]; }
};

Matrix pad(std::span<const float> values, Padding rows, Padding columns) {
  Matrix result{rows.size(), columns.size(), std::vector<float>(rows.size() * columns.size())};
  for (size_t r = 0; r < result.rows; ++r) {
    for (size_t c = 0; c < result.columns; ++c) {
      if (!rows.has(r) || !columns.has(c)) continue;
      result.values[r * result.columns + c] =
          values[rows.source(r) * columns.parts * columns.real + columns.source(c)];
    }
  }
  return result;
}

// The rows of the three gates, padded, and scaled as GateBiases says.
Matrix pad_gates(std::span<const float> values, Padding units, Padding columns) {
  Matrix result = pad(values, {3, units.real, units.padded}, columns);
  for (size_t i = 0; i < result.values.size(); ++i) {
    const bool is_candidate = i >= result.values.size() / 3 * 2;
    result.values[i] = static_cast<float>((is_candidate ? -2 : -1) * std::numbers::log2e * result.values[i]);
  }
  return result;
}

int adjacent_chunk(int k, int t) {
  return 4 * k + t;
}

// Input tile k of the 16 rows from `first_row`. Lanes 4g + t take the four columns of chunk_of(k, t).
WeightTile tile_of(const Matrix& matrix, size_t first_row, size_t k,
                   int (*chunk_of)(int, int) = adjacent_chunk) {
  WeightTile tile{};
  for (int part = 0; part < 2; ++part) {
    for (int lane = 0; lane < kWarp; ++lane) {
      const int g = lane / 4;
      const float* row = matrix.row(first_row + 4 * (g / 2) + 2 * part + g % 2);
      for (int i = 0; i < 4; ++i) {
        const SplitHalf weight(row[4 * chunk_of(static_cast<int>(k), lane % 4) + i]);
        tile.part[part][lane].high[i / 2] |= Half2{weight.high} << 16 * (i % 2);
        tile.part[part][lane].low[i / 2] |= Half2{weight.low} << 16 * (i % 2);
      }
    }
  }
  return tile;
}

// [input tile, gate] for one tile of units.
void add_gate_tiles(const Matrix& gates, size_t unit_tile, std::vector<WeightTile>& tiles,
                    int (*chunk_of)(int, int) = adjacent_chunk) {
  for (size_t k = 0; k < gates.columns / kTile; ++k) {
    for (size_t gate = 0; gate < 3; ++gate) {
      tiles.push_back(tile_of(gates, gate * gates.rows / 3 + kTile * unit_tile, k, chunk_of));
    }
  }
}

void add_biases(const GruWeights& weights, Padding units, std::vector<GateBiases>& biases) {
  const std::vector<float> input = pad_gates(weights.input_bias, units, unpadded(1)).values;
  const std::vector<float> recurrent = pad_gates(weights.recurrent_bias, units, unpadded(1)).values;
  const size_t gate = units.padded;
  for (size_t unit = 0; unit < units.padded; ++unit) {
    if (unit % kTile == 0) biases.emplace_back();
    const size_t chunk = unit % kTile / 4;
    biases.back().reset[chunk].at[unit % 4] = input[unit] + recurrent[unit];
    biases.back().update[chunk].at[unit % 4] = input[gate + unit] + recurrent[gate + unit];
    biases.back().input[chunk].at[unit % 4] = input[2 * gate + unit];
    biases.back().recurrent[chunk].at[unit % 4] = recurrent[2 * gate + unit];
  }
}

// The members' logits then need only be summed.
std::vector<float> output_weights(const Network& network, Padding inputs, size_t members) {
  std::vector<float> weights = pad(network.dense.back().weight, unpadded(1), inputs).values;
  for (float& weight : weights) weight /= static_cast<float>(members);
  return weights;
}

float mean_output_bias(std::span<const Network> members) {
  double sum = 0;
  for (const Network& member : members) sum += member.dense.back().bias[0];
  return static_cast<float>(sum / static_cast<double>(members.size()));
}

// Rows in the order of RecurrenceArguments::projections.
Matrix projection_weights(const std::array<GruWeights, 2>& layer, Padding units, Padding inputs) {
  Matrix result{6 * units.padded, inputs.size(), {}};
  for (const GruWeights& direction : layer) {
    const Matrix gates = pad_gates(direction.input, units, inputs);
    for (size_t unit = 0; unit < units.padded; unit += kTile) {
      for (size_t gate = 0; gate < 3; ++gate) {
        const float* first = gates.row(gate * units.padded + unit);
        result.values.insert(result.values.end(), first, first + kTile * gates.columns);
      }
    }
  }
  return result;
}

std::vector<Half> split_rows(const Matrix& matrix) {
  std::vector<Half> parts(3 * matrix.values.size());
  for (size_t r = 0; r < matrix.rows; ++r) {
    Half* row = &parts[3 * r * matrix.columns];
    for (size_t c = 0; c < matrix.columns; ++c) {
      const SplitHalf weight(matrix.row(r)[c]);
      row[c] = row[2 * matrix.columns + c] = weight.high;
      row[matrix.columns + c] = weight.low;
    }
  }
  return parts;
}

GeneralNetwork::GruLayer keep_gru_layer(const Network& network, size_t layer, Padding inputs,
                                        Constants& constants) {
  const Padding units = in_tiles(1, network.shape.gru[layer]);
  std::vector<WeightTile> tiles;
  std::vector<GateBiases> biases;
  for (const GruWeights& direction : network.gru[layer]) {
    const Matrix recurrent = pad_gates(direction.recurrent, units, units);
    for (size_t tile = 0; tile < units.padded / kTile; ++tile) add_gate_tiles(recurrent, tile, tiles);
    add_biases(direction, units, biases);
  }
  GeneralNetwork::GruLayer result{units.padded / kTile, inputs.size(), nullptr, constants.keep(tiles),
                                  constants.keep(biases)};
  const Matrix input = projection_weights(network.gru[layer], units, inputs);
  if (layer == 0) {
    result.input = constants.keep(input.values);
  } else {
    result.input = constants.keep(split_rows(input));
    result.inputs *= 3;
  }
  return result;
}

}  // namespace

FusedNetworks keep_fused(std::span<const Network> members, size_t units, size_t inputs,
                         Constants& constants) {
  const Shape& shape = members.front().shape;
  const Padding state{1, shape.gru[0], units};
  std::vector<WeightTile> gru;
  std::vector<GateBiases> biases;
  std::vector<WeightTile> hidden;
  std::vector<float> head;
  FusedNetworks result{};
  for (const Network& member : members) {
    for (const GruWeights& direction : member.gru[0]) {
      const Matrix input = pad_gates(direction.input, state, {1, shape.inputs, inputs});
      const Matrix recurrent = pad_gates(direction.recurrent, state, state);
      for (size_t tile = 0; tile < units / kTile; ++tile) {
        add_gate_tiles(input, tile, gru, input_chunk);
        add_gate_tiles(recurrent, tile, gru);
      }
      add_biases(direction, state, biases);
    }

    Padding values{2, shape.gru[0], units};
    for (size_t layer = 0; layer < shape.dense.size(); ++layer) {
      const Padding outputs = in_tiles(1, shape.dense[layer]);
      const Matrix weights = pad(member.dense[layer].weight, outputs, values);
      for (size_t row = 0; row < weights.rows; row += kTile) {
        for (size_t k = 0; k < weights.columns / kTile; ++k) hidden.push_back(tile_of(weights, row, k));
      }
      const Matrix bias = pad(member.dense[layer].bias, unpadded(1), outputs);
      head.insert(head.end(), bias.values.begin(), bias.values.end());
      result.hidden_tiles[layer] = static_cast<int>(outputs.size() / kTile);
      result.widest_tiles = std::max(result.widest_tiles, static_cast<int>(values.size() / kTile));
      values = outputs;
    }
    const std::vector<float> output = output_weights(member, values, members.size());
    head.insert(head.end(), output.begin(), output.end());
  }

  result.gru = constants.keep(gru);
  result.biases = constants.keep(biases);
  result.hidden = constants.keep(hidden);
  result.head = reinterpret_cast<const Float4*>(constants.keep(head));
  result.hidden_stride = static_cast<uint32_t>(hidden.size() / members.size());
  result.head_stride = static_cast<uint32_t>(head.size() / 4 / members.size());
  result.output_bias = mean_output_bias(members);
  result.members = static_cast<int>(members.size());
  result.hidden_layers = static_cast<int>(shape.dense.size());
  return result;
}

std::vector<GeneralNetwork> keep_general(std::span<const Network> members, Constants& constants) {
  const Shape& shape = members.front().shape;
  const float* output_bias = constants.keep(std::vector{mean_output_bias(members)});
  std::vector<GeneralNetwork> result;
  for (const Network& member : members) {
    GeneralNetwork& kept = result.emplace_back();
    Padding inputs = unpadded(shape.inputs);
    for (size_t layer = 0; layer < shape.gru.size(); ++layer) {
      kept.gru.push_back(keep_gru_layer(member, layer, inputs, constants));
      inputs = in_tiles(2, shape.gru[layer]);
    }
    for (size_t layer = 0; layer < shape.dense.size(); ++layer) {
      const Padding outputs = unpadded(shape.dense[layer]);
      const DenseWeights& dense = member.dense[layer];
      kept.dense.push_back({inputs.size(), outputs.size(),
                            constants.keep(pad(dense.weight, outputs, inputs).values),
                            constants.keep(dense.bias)});
      inputs = outputs;
    }
    kept.dense.push_back(
        {inputs.size(), 1, constants.keep(output_weights(member, inputs, members.size())), output_bias});
  }
  return result;
}

}  // namespace metarnn::gpu
