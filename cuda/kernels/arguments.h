// What the host passes to the kernels, and the layouts that both sides must agree on.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/features/column.h"
#include "core/features/preprocessing.h"
#include "core/model/network.h"

namespace metarnn::gpu {

// The fused kernels are named by their most units and most inputs.
enum class Kernel : uint8_t {
  fused_16_32,
  fused_16_64,
  fused_32_32,
  fused_32_64,
  fused_64_32,
  fused_64_64,
  recurrence,
  activation,
  probe,
};
inline constexpr Kernel kLastKernel = Kernel::probe;

inline constexpr int kWarp = 32;
// All products are of 16 x 16 tiles, and every width is padded with zeros to whole tiles.
inline constexpr int kTile = 16;
// For one block on sm_86 and sm_89, which have the least of the GPUs that we run on.
inline constexpr size_t kMostSharedBytes = 99 * 1024;

struct alignas(16) Float4 {
  float at[4];
};

// Two float16 numbers, the first in the low bits.
using Half2 = uint32_t;

// Weights from 16 inputs to 16 outputs, each the sum of a high and a low float16, in the order in which a
// warp's lanes hand them to the tensor cores. In part p, lane 4g + t has output 4(g / 2) + 2p + g % 2 and
// inputs 4t to 4t + 3. That numbering leaves each lane four adjacent outputs (see tile.h).
struct WeightTile {
  struct alignas(16) Fragment {
    Half2 high[2];
    Half2 low[2];
  };
  Fragment part[2][kWarp];
};

// The biases of 16 units. Like the gates' weights they are scaled so that a gate needs only a power of two:
// by -log2(e) for reset and update, and by twice that for the candidate state.
struct GateBiases {
  Float4 reset[4];
  Float4 update[4];
  Float4 input[4];      // of the candidate, outside the reset gate
  Float4 recurrent[4];  // and inside it
};

// A small weight's two halves are good to 3e-8 rather than to 22 bits, and a value multiplies that error. So
// the fused kernel declines inputs and hidden values above this, which trained models do not come near.
inline constexpr float kLargestFusedValue = 256;

// A block of the fused kernel scores a stretch of the plan's codons, and prepares one more on each side.
inline constexpr int kStretchCodons = kTile;
inline constexpr int kStretchEntries = 128;  // with those of the two flanking codons
inline constexpr int kMostFusedHiddenTiles = 8;

struct alignas(16) Stretch {
  uint32_t first_codon;
  uint32_t codons;
  uint32_t first_entry;  // of the codon before the first
  uint32_t entries;      // up to the end of the codon after the last; never 0
};

// Which Float4 of a prepared row the lanes 4g + t take for input tile k. Taking every other one keeps two
// neighbouring rows, which are read together, in different banks of shared memory.
constexpr int input_chunk(int k, int t) {
  return 8 * (k / 2) + 2 * t + k % 2;
}

// A slot of the open-addressed table of imputations. Bit i of a pattern is set if input i is missing.
struct alignas(16) PatternSlot {
  uint64_t pattern;    // 0 in an empty slot
  uint32_t first_row;  // of weights: one row for each missing input, in order
  uint32_t unused;
};

constexpr uint32_t pattern_hash(uint64_t pattern) {
  return static_cast<uint32_t>(((pattern ^ pattern >> 31) * 0x9e3779b97f4a7c15ULL) >> 40);
}

struct Imputations {
  const PatternSlot* slots;
  const Float4* weights;  // [rows, padded inputs]
  uint32_t slot_mask;
};

// The members of a one-layer model.
struct FusedNetworks {
  const WeightTile* gru;     // [member, direction, unit tile, input tiles then state tiles, gate]
  const GateBiases* biases;  // [member, direction, unit tile]
  const WeightTile* hidden;  // [member, hidden layer, output tile, input tile]
  const Float4* head;        // [member]: each hidden layer's biases, then the output's weights over `members`
  uint32_t hidden_stride;    // from one member to the next
  uint32_t head_stride;
  float output_bias;  // the members' mean
  int members;
  int hidden_layers;
  int hidden_tiles[kMostLayers];
  int widest_tiles;  // of what a hidden layer reads
};

struct FusedArguments {
  const Stretch* stretches;  // one for each block of the grid
  const uint32_t* base_start;
  const uint32_t* entry_row;
  const Code* codes;
  const FeatureBinding::Input* inputs;
  uint32_t input_count;
  uint32_t columns;
  Imputations imputations;
  FusedNetworks networks;
  // NaN for a window with a pattern that the table lacks, or with a value or weight that is too large.
  float* scores;
};

// The live rows of one window, which are consecutive among those of all windows.
struct alignas(16) Sequence {
  uint32_t first_row;
  uint32_t rows;
  // How far the last layer runs from each end, to the row whose state the dense layers read.
  uint32_t forward_steps;
  uint32_t backward_steps;
};

inline constexpr int kRecurrenceWindows = 2 * kTile;  // for each block
inline constexpr int kRecurrenceWarps = 4;            // at most

struct alignas(8) Half4 {
  Half2 pair[2];
};

// One layer, on a batch of windows. Even blocks run forward and odd ones backward.
struct RecurrenceArguments {
  const Sequence* sequences;
  uint32_t windows;
  uint32_t first_row;  // of the batch
  // In the first layer, windows share projections: row r has the one at source[r] - first_source.
  const uint32_t* source;
  uint32_t first_source;
  int unit_tiles;
  const Float4* projections;  // [row, direction, unit tile, gate, 16]
  const WeightTile* weights;  // [direction, unit tile, state tile, gate]
  const GateBiases* biases;   // [direction, unit tile]
  Float4* spilled_states;     // where the states are too many for shared memory; otherwise null
  // One of these two is null. The next layer reads each row's states as [low, high, high] parts of
  // [direction, unit], and the dense layers read [window, direction, unit].
  Half4* row_states;
  Float4* last_states;
};

// The states that a block of the recurrence keeps: before and after a step.
constexpr size_t recurrence_state_chunks(size_t unit_tiles) {
  return 2 * unit_tiles * kRecurrenceWindows * kTile / 4;
}

inline constexpr int kActivationThreads = 256;

// Adds a bias to each column of a matrix, and applies ReLU, or a sigmoid for the output.
struct ActivationArguments {
  float* values;
  const float* bias;
  uint32_t count;
  uint32_t width;
  bool is_output;
};

inline constexpr int kProbeThreads = 256;
inline constexpr int kProbeProducts = 4;  // of tiles, for each warp and round

struct ProbeArguments {
  const WeightTile* weights;
  float* results;  // one for each thread
  int rounds;
};

}  // namespace metarnn::gpu
