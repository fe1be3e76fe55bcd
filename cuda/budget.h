// How much of a GPU one model may take, however many threads feed it.
#pragma once

#include <cstddef>

namespace metarnn::gpu {

// The defaults come to about 3 GB.
struct Budget {
  // Each stream has one block in flight.
  size_t fused_streams = 8;
  // For each stream of the fused kernel: the patterns of missing inputs that it keeps, and their weights.
  size_t patterns = 16384;
  size_t imputation_bytes = size_t{16} << 20;

  size_t general_streams = 4;
  // For each stream of the general path: projections and states, and the windows that are sent at once.
  size_t general_bytes = size_t{512} << 20;
  size_t window_bytes = size_t{64} << 20;
};

}  // namespace metarnn::gpu
