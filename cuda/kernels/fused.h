// The fused kernel: from stored codes to scores, for models of one GRU layer. No window is built, and nothing
// but the scores is written to device memory.
//
// A block takes a stretch of up to 16 codons. Each warp owns 16 units of one direction, and holds their
// weights in its registers. With a codon in each row of a tile, it takes five steps through the context,
// which leaves the state before each of the codon's bases. Then, with an entry in each row, it takes the one
// step that is the entry's own.
#pragma once

#include "cuda/kernels/stretch.h"
#include "cuda/kernels/tile.h"

namespace metarnn::gpu {

template <int Units, int Inputs>
class Fused {
  static constexpr int kUnitTiles = Units / kTile;
  static constexpr int kInputTiles = Inputs / kTile;
  static constexpr int kWarps = 2 * kUnitTiles;
  static constexpr int kWeightTiles = kInputTiles + kUnitTiles;
  // Each takes 24 registers. The widest kernel has no room for all eight, and rereads three from the cache.
  static constexpr int kHeldTiles = kWeightTiles <= 6 ? kWeightTiles : 5;
  static constexpr int kRereadTiles = kWeightTiles - kHeldTiles;

 public:
  using Arguments = FusedArguments;
  static constexpr int kThreads = kWarps * kWarp;
  // That is 168 registers a thread for the published shape, and 255 for the rest.
  static constexpr int kBlocksPerProcessor = kWeightTiles == 3 ? 6 : 256 / kThreads;

  // Hidden dense layers need room after this for two layers' values.
  struct Shared {
    PreparedStretch<Inputs, kThreads> rows;
    Float4 states[kWarps][3 * kStretchCodons][4];  // before each base of the stretch's own codons
    float logits[kWarps][kStretchEntries];         // each warp's part
  };
  static_assert(sizeof(Shared) + 2 * kMostFusedHiddenTiles * kWarp * sizeof(Tile) <= kMostSharedBytes);

  METARNN_DEVICE static void run(const Arguments& arguments, Shared& shared) {
    const Stretch stretch = load(arguments.stretches + block_index());
    for (int entry = lane_index(); entry < kStretchEntries; entry += kWarp)
      shared.logits[warp_index()][entry] = 0;
    shared.rows.prepare(arguments, stretch);

    const int first = shared.rows.first_entry(3);
    const int end = shared.rows.first_entry(3 + 3 * stretch.codons);
#pragma unroll 1
    for (int member = 0; member < arguments.networks.members; ++member) {
      const Fused warp(arguments.networks, member, shared);
      warp.read_context();
#pragma unroll 1
      for (int entry = first; entry < end; entry += kTile) warp.score_entries(entry, end);
      sync_block();
    }

    for (int entry = first + thread_index(); entry < end; entry += kThreads) {
      float logit = arguments.networks.output_bias;
#pragma unroll
      for (const auto& part : shared.logits) logit += part[entry];
      arguments.scores[stretch.first_entry + entry] = sigmoid(logit);
    }
  }

 private:
  METARNN_DEVICE Fused(const FusedNetworks& networks, int member, Shared& shared)
      : networks_(networks),
        shared_(shared),
        member_(member),
        gru_(networks.gru + (member * kWarps + warp_index()) * kWeightTiles * 3),
        biases_(networks.biases + member * kWarps + warp_index()) {
#pragma unroll
    for (int k = 0; k < kHeldTiles; ++k) load_gates(kRereadTiles + k, held_[k]);
  }

  METARNN_DEVICE void load_gates(int k, LaneWeights (&weights)[3]) const {
#pragma unroll
    for (int gate = 0; gate < 3; ++gate) weights[gate] = load_weights(gru_ + 3 * k + gate);
  }

  METARNN_DEVICE static bool is_backward() { return warp_index() >= kUnitTiles; }

  METARNN_DEVICE Tile state_tile(int warp, const int (&slots)[2]) const {
    return {shared_.states[warp][slots[0]][tile_chunk()], shared_.states[warp][slots[1]][tile_chunk()]};
  }

  // One GRU step for this warp's units. The arguments are for this lane's two rows of the tile.
  METARNN_DEVICE Tile step(const Float4* const (&inputs)[2], const int (&slots)[2]) const {
    Gates gates = load_biases(biases_);
#pragma unroll
    for (int k = 0; k < kInputTiles; ++k) {
      const int chunk = input_chunk(k, tile_chunk());
      const SplitTile input = split({inputs[0][chunk], inputs[1][chunk]});
      if (k < kRereadTiles) {
        LaneWeights weights[3];
        load_gates(k, weights);
        add_input(gates, input, weights);
      } else {
        add_input(gates, input, held_[k - kRereadTiles]);
      }
    }
#pragma unroll
    for (int k = 0; k < kUnitTiles; ++k) {
      const Tile state = state_tile((is_backward() ? kUnitTiles : 0) + k, slots);
      add_state(gates, split(state), held_[kInputTiles - kRereadTiles + k]);
    }
    return next_state(gates, state_tile(warp_index(), slots));
  }

  // The window's nine bases are 0 to 8, and the state before base b is kept in the slot of b % 3. The states
  // within the neighbouring codon are overwritten in turn, which leaves those before bases 3, 4 and 5.
  METARNN_DEVICE void read_context() const {
    auto& states = shared_.states[warp_index()];
    const int codon[2] = {3 * tile_row(0), 3 * tile_row(1)};
    const int direction = is_backward() ? -1 : 1;
    int base = is_backward() ? 8 : 0;
    states[codon[0] + base % 3][tile_chunk()] = {};
    states[codon[1] + base % 3][tile_chunk()] = {};
    sync_block();
#pragma unroll 1
    for (int taken = 0; taken < 5; ++taken, base += direction) {
      const int slots[2] = {codon[0] + base % 3, codon[1] + base % 3};
      const Tile next = step({shared_.rows.mean(codon[0] + base), shared_.rows.mean(codon[1] + base)}, slots);
#pragma unroll
      for (int r = 0; r < 2; ++r) {
        Float4 state = next.row[r];
        if (!shared_.rows.is_live(codon[r] + base)) state = states[slots[r]][tile_chunk()];
        states[codon[r] + (base + direction) % 3][tile_chunk()] = state;
      }
      sync_block();
    }
  }

  // Adds this warp's part of the logits of up to 16 entries.
  METARNN_DEVICE void score_entries(int first, int end) const {
    const auto& rows = shared_.rows;
    int entries[2];
#pragma unroll
    for (int r = 0; r < 2; ++r) entries[r] = first + tile_row(r) < end ? first + tile_row(r) : end - 1;
    const Tile state = step({rows.entry(entries[0]), rows.entry(entries[1])},
                            {rows.base_of(entries[0]) - 3, rows.base_of(entries[1]) - 3});

    float sums[2] = {};
    const Float4* head = networks_.head + member_ * networks_.head_stride;
    if (networks_.hidden_layers == 0) {
      add_output(state, head + 4 * warp_index(), sums);
    } else {
      run_hidden_layers(state, head, sums);
    }
#pragma unroll
    for (int r = 0; r < 2; ++r) {
      sums[r] += exchange(sums[r], 1);
      sums[r] += exchange(sums[r], 2);
      if (tile_chunk() == 0 && first + tile_row(r) < end) shared_.logits[warp_index()][entries[r]] += sums[r];
    }
  }

  METARNN_DEVICE static void add_output(const Tile& values, const Float4* weights, float (&sums)[2]) {
    const Float4 own = load(weights + tile_chunk());
#pragma unroll
    for (int r = 0; r < 2; ++r) {
#pragma unroll
      for (int i = 0; i < 4; ++i) sums[r] += values.row[r].at[i] * own.at[i];
    }
  }

  // The warps share out each layer's output tiles, and pass them on through shared memory.
  METARNN_DEVICE void run_hidden_layers(const Tile& state, const Float4* head, float (&sums)[2]) const {
    const auto tile_at = [this](int layer, int tile) {
      const int index = layer % 2 * networks_.widest_tiles + tile;
      return reinterpret_cast<Float4*>(&shared_ + 1) + 2 * kWarp * index + lane_index();
    };
    const auto put = [&](int layer, int tile, const Tile& values) {
      tile_at(layer, tile)[0] = values.row[0];
      tile_at(layer, tile)[kWarp] = values.row[1];
    };

    put(0, warp_index(), state);
    sync_block();
    const WeightTile* weights = networks_.hidden + member_ * networks_.hidden_stride;
    int inputs = kWarps;
#pragma unroll 1
    for (int layer = 0; layer < networks_.hidden_layers; ++layer) {
      const int outputs = networks_.hidden_tiles[layer];
#pragma unroll 1
      for (int tile = warp_index(); tile < outputs; tile += kWarps) {
        Tile values = repeat_row(head + 4 * tile);
#pragma unroll 1
        for (int k = 0; k < inputs; ++k) {
          const SplitTile input = split({tile_at(layer, k)[0], tile_at(layer, k)[kWarp]});
          multiply_add(values, input, load_weights(weights + tile * inputs + k));
        }
#pragma unroll
        for (int i = 0; i < 8; ++i)
          values.row[i / 4].at[i % 4] = nan_if_too_large(relu(values.row[i / 4].at[i % 4]));
        if (layer + 1 < networks_.hidden_layers) {
          put(layer + 1, tile, values);
        } else {
          add_output(values, head + 4 * (outputs + tile), sums);
        }
      }
      weights += outputs * inputs;
      head += 4 * outputs;
      inputs = outputs;
      sync_block();
    }
  }

  const FusedNetworks& networks_;
  Shared& shared_;
  int member_;
  const WeightTile* gru_;
  const GateBiases* biases_;
  LaneWeights held_[kHeldTiles][3];
};

}  // namespace metarnn::gpu
