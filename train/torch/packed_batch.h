// A batch of windows without its masked rows. A masked row changes no state, so leaving it out is exact.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/features/windows.h"
#include "train/learner.h"

namespace metarnn {

// The order in which one direction of a GRU visits a batch: every window's first step, then the second step
// of those that have one, and so on. Longer windows come first, so each step continues a prefix of the one
// before.
struct Walk {
  std::vector<int64_t> rows;        // of PackedBatch::x
  std::vector<int64_t> step_sizes;  // how many windows take each step
  std::vector<int64_t> ends;        // for each window of the batch, where its last step is in `rows`
};

struct PackedBatch {
  // [live rows, features], in the order of the whole forward walk, which is that of LibTorch's
  // PackedSequence.
  std::vector<float> x;
  // Forward and backward, over every live row. Each `rows` is a permutation that undoes itself.
  std::array<Walk, 2> whole;
  // Only as far as the rows whose states the dense layers read, which is all that the last GRU layer needs.
  std::array<Walk, 2> to_readout;
};

PackedBatch pack_batch(const Windows& windows, Examples batch, VariantKind kind);

}  // namespace metarnn
