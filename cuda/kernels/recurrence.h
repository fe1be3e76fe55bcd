// The general path's gate kernel: every step of one GRU layer, given the input projections that cuBLAS made.
//
// A block takes 32 windows in one direction, and its warps share out the units. The recurrent product and the
// gates are fused and the states stay on chip, so a step moves only its projection in and its state out.
#pragma once

#include "cuda/kernels/tile.h"

namespace metarnn::gpu {

class Recurrence {
 public:
  using Arguments = RecurrenceArguments;
  static constexpr int kThreads = kRecurrenceWarps * kWarp;
  static constexpr int kBlocksPerProcessor = 3;  // 168 registers a thread; 128 would spill

  // The states follow this: [before or after, unit tile, window, 16].
  struct alignas(16) Shared {
    struct Walk {
      uint32_t row;  // of the first step
      uint32_t steps;
    } walks[kRecurrenceWindows];
  };

  METARNN_DEVICE static void run(const Arguments& arguments, Shared& shared) {
    const int state_chunks = arguments.unit_tiles * kTileChunks;
    Float4* const states = arguments.spilled_states == nullptr
                               ? reinterpret_cast<Float4*>(&shared + 1)
                               : arguments.spilled_states + size_t{block_index()} * 2 * state_chunks;
    const auto before = [&](uint32_t step) { return states + step % 2 * state_chunks; };
    for (int i = thread_index(); i < state_chunks; i += block_threads()) before(0)[i] = {};
    if (thread_index() < kRecurrenceWindows)
      shared.walks[thread_index()] = walk_of(arguments, thread_index());
    sync_block();

    uint32_t steps = 0;
    for (const Shared::Walk& walk : shared.walks) steps = walk.steps > steps ? walk.steps : steps;
#pragma unroll 1
    for (uint32_t step = 0; step < steps; ++step) {
#pragma unroll 1
      for (int tile = warp_index(); tile < arguments.unit_tiles; tile += block_threads() / kWarp) {
        advance(arguments, shared, step, tile, before(step), before(step + 1));
      }
      sync_block();
    }

    if (arguments.last_states == nullptr) return;
    for (int i = thread_index(); i < state_chunks; i += block_threads()) {
      const size_t window = first_window() + i % kTileChunks / 4;
      const size_t tile = (2 * window + direction()) * arguments.unit_tiles + i / kTileChunks;
      if (window < arguments.windows) arguments.last_states[4 * tile + i % 4] = before(steps)[i];
    }
  }

 private:
  static constexpr int kTileChunks =
      4 * kRecurrenceWindows;  // of one unit tile, for all of the block's windows
  static constexpr uint32_t kFinished = 0xffffffff;

  METARNN_DEVICE static int direction() { return block_index() % 2; }
  METARNN_DEVICE static uint32_t first_window() { return block_index() / 2 * kRecurrenceWindows; }

  METARNN_DEVICE static Shared::Walk walk_of(const Arguments& arguments, int window) {
    if (first_window() + window >= arguments.windows) return {0, 0};
    const Sequence sequence = load(arguments.sequences + first_window() + window);
    const bool is_last_layer = arguments.last_states != nullptr;
    if (direction() == 0) return {sequence.first_row, is_last_layer ? sequence.forward_steps : sequence.rows};
    return {sequence.first_row + sequence.rows - 1, is_last_layer ? sequence.backward_steps : sequence.rows};
  }

  // The row at which a window is at this step.
  METARNN_DEVICE static uint32_t row_at(const Shared::Walk& walk, uint32_t step) {
    if (step >= walk.steps) return kFinished;
    return direction() == 0 ? walk.row + step : walk.row - step;
  }

  METARNN_DEVICE static Tile state_tile(const Float4* states, int tile, int half) {
    const Float4* own = states + tile * kTileChunks + 4 * kTile * half + lane_index();
    return {own[0], own[kWarp]};
  }

  // One step for 16 units of the block's two tiles of windows, which share each read of the weights.
  METARNN_DEVICE static void advance(const Arguments& arguments, const Shared& shared, uint32_t step,
                                     int tile, const Float4* before, Float4* after) {
    const int own_tile = direction() * arguments.unit_tiles + tile;
    const auto row_of = [&](int half, int r) {
      return row_at(shared.walks[kTile * half + tile_row(r)], step);
    };
    Gates gates[2];
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      gates[half] = load_biases(arguments.biases + own_tile);
#pragma unroll
      for (int r = 0; r < 2; ++r) add_projection(arguments, row_of(half, r), own_tile, r, gates[half]);
    }

#pragma unroll 1
    for (int k = 0; k < arguments.unit_tiles; ++k) {
      const WeightTile* gate = arguments.weights + 3 * (own_tile * arguments.unit_tiles + k);
      const LaneWeights weights[3] = {load_weights(gate), load_weights(gate + 1), load_weights(gate + 2)};
#pragma unroll
      for (int half = 0; half < 2; ++half)
        add_state(gates[half], split(state_tile(before, k, half)), weights);
    }

#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const Tile state = state_tile(before, tile, half);
      const Tile next = next_state(gates[half], state);
      const SplitTile parts = split(next);
#pragma unroll
      for (int r = 0; r < 2; ++r) {
        const uint32_t row = row_of(half, r);
        Float4 kept = next.row[r];
        if (row == kFinished) kept = state.row[r];
        after[tile * kTileChunks + 4 * kTile * half + kWarp * r + lane_index()] = kept;
        if (row == kFinished || arguments.row_states == nullptr) continue;
        const size_t part = 8 * arguments.unit_tiles;
        Half4* own =
            arguments.row_states + 3 * part * (row - arguments.first_row) + 4 * own_tile + tile_chunk();
        const Half4 high{parts.high[r], parts.high[2 + r]};
        own[0] = {parts.low[r], parts.low[2 + r]};
        own[part] = high;
        own[2 * part] = high;
      }
    }
  }

  // A finished window reads the batch's first projection, so that no branch holds up the others' reads.
  METARNN_DEVICE static void add_projection(const Arguments& arguments, uint32_t row, int own_tile, int r,
                                            Gates& gates) {
    if (row == kFinished) row = arguments.first_row;
    const size_t index = arguments.source == nullptr ? row - arguments.first_row
                                                     : load(arguments.source + row) - arguments.first_source;
    const Float4* own =
        arguments.projections + 12 * (2 * arguments.unit_tiles * index + own_tile) + tile_chunk();
    const Float4 projection[3] = {load(own), load(own + 4), load(own + 8)};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      gates.reset.row[r].at[i] += projection[0].at[i];
      gates.update.row[r].at[i] += projection[1].at[i];
      gates.input.row[r].at[i] += projection[2].at[i];
    }
  }
};

}  // namespace metarnn::gpu
