// A 16 x 16 matrix spread over a warp, products of such tiles on the tensor cores, and the GRU's gates.
//
// Float16 alone moves scores by 1e-3. So each factor is split into a high and a low float16, which together
// hold 22 bits, and a product is three float16 products summed in float32. The fourth, low times low, is
// below float32's own rounding.
#pragma once

#include "cuda/kernels/simt.h"

namespace metarnn::gpu {

// Lane 4g + t holds columns 4t to 4t + 3 of rows g and g + 8. A product's result has the layout of its input,
// so a state never changes lanes. Rows never mix, so what is in an unused row does no harm.
struct Tile {
  Float4 row[2];
};

METARNN_DEVICE int lane_index() {
  return thread_index() % kWarp;
}
METARNN_DEVICE int warp_index() {
  return thread_index() / kWarp;
}
// The tile's row that this lane holds as row[r], and which four of its columns.
METARNN_DEVICE int tile_row(int r) {
  return lane_index() / 4 + 8 * r;
}
METARNN_DEVICE int tile_chunk() {
  return thread_index() % 4;
}

// The tile with the 16 values in every row.
METARNN_DEVICE Tile repeat_row(const Float4* values) {
  const Float4 own = load(values + tile_chunk());
  return {own, own};
}

// A tile as the left factor of a product. Columns 2c and 2c + 1 of this lane's row[r] are at [2c + r].
struct SplitTile {
  Half2 high[4];
  Half2 low[4];
};

METARNN_DEVICE SplitTile split(const Tile& tile) {
  SplitTile result;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const float first = tile.row[i % 2].at[i / 2 * 2];
    const float second = tile.row[i % 2].at[i / 2 * 2 + 1];
    result.high[i] = to_halves(first, second);
    result.low[i] = to_halves(first - first_half(result.high[i]), second - second_half(result.high[i]));
  }
  return result;
}

// This lane's share of a WeightTile: 8 registers.
struct LaneWeights {
  WeightTile::Fragment part[2];
};

METARNN_DEVICE LaneWeights load_weights(const WeightTile* tile) {
  return {load(&tile->part[0][lane_index()]), load(&tile->part[1][lane_index()])};
}

METARNN_DEVICE void multiply_add(Tile& sum, const SplitTile& values, const LaneWeights& weights) {
#pragma unroll
  for (int term = 0; term < 3; ++term) {
#pragma unroll
    for (int p = 0; p < 2; ++p) {
      mma(sum.row[0].at[2 * p], sum.row[0].at[2 * p + 1], sum.row[1].at[2 * p], sum.row[1].at[2 * p + 1],
          term == 0 ? values.low : values.high, term == 1 ? weights.part[p].low : weights.part[p].high);
    }
  }
}

// The sigmoid of x, from -log2(e) x. Overflow gives 0, as it should.
METARNN_DEVICE float scaled_sigmoid(float scaled) {
  return reciprocal(1 + power_of_two(scaled));
}
METARNN_DEVICE float sigmoid(float x) {
  return scaled_sigmoid(-1.442695041F * x);
}
// Passes NaN on, so that an overflow shows in the score.
METARNN_DEVICE float relu(float x) {
  return x < 0 ? 0 : x;
}

// The sums that go into the gates of 16 units, scaled as GateBiases says.
struct Gates {
  Tile reset;
  Tile update;
  Tile input;
  Tile recurrent;
};

METARNN_DEVICE Gates load_biases(const GateBiases* biases) {
  return {repeat_row(biases->reset), repeat_row(biases->update), repeat_row(biases->input),
          repeat_row(biases->recurrent)};
}

// `weights` are the reset gate's, the update gate's and the candidate's.
METARNN_DEVICE void add_input(Gates& gates, const SplitTile& input, const LaneWeights (&weights)[3]) {
  multiply_add(gates.reset, input, weights[0]);
  multiply_add(gates.update, input, weights[1]);
  multiply_add(gates.input, input, weights[2]);
}

METARNN_DEVICE void add_state(Gates& gates, const SplitTile& state, const LaneWeights (&weights)[3]) {
  multiply_add(gates.reset, state, weights[0]);
  multiply_add(gates.update, state, weights[1]);
  multiply_add(gates.recurrent, state, weights[2]);
}

METARNN_DEVICE Tile next_state(const Gates& gates, const Tile& state) {
  Tile next;
#pragma unroll
  for (int r = 0; r < 2; ++r) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const float reset = scaled_sigmoid(gates.reset.row[r].at[i]);
      const float update = scaled_sigmoid(gates.update.row[r].at[i]);
      const float sum = gates.input.row[r].at[i] + reset * gates.recurrent.row[r].at[i];
      const float candidate = 2 * scaled_sigmoid(sum) - 1;
      next.row[r].at[i] = candidate + update * (state.row[r].at[i] - candidate);
    }
  }
  return next;
}

}  // namespace metarnn::gpu
