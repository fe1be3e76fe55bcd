// Rates by the wall clock. Standard library only, for scripts/gpu-check.
#pragma once

#include <functional>

#include "bench/rates/workload.h"
#include "core/model/scorer.h"

namespace metarnn::bench {

struct Effort {
  double seconds = 0.5;  // for each figure, at least
  size_t threads = 1;
  // What a GPU holds while its kernels are timed. The default is five times an H100's cache.
  size_t resident_variants = size_t{4} << 20;
};

// What a device can do at most, as measured.
struct Limits {
  double multiply_adds = 0;  // a second, at float32's accuracy
  double memory_bytes = 0;   // a second, read and written
  double upload_bytes = 0;   // a second, from pinned host memory; 0 for the CPU
};

// One model on one device. The rates are variants a second.
struct Rates {
  std::string path;  // "fused kernel, CUDA"
  Work work;
  double kernel = 0;
  double from_host = 0;       // on a GPU: from host memory and back
  double uploaded_bytes = 0;  // and what that sends for each variant
};

// Does some work, and returns how much.
using Step = std::function<size_t()>;

// Work a second. Each thread makes its step, and when all are ready repeats it until the time is up.
double rate_of(double seconds, size_t threads, const std::function<Step(size_t thread)>& make_step);

// Variants a second, with each thread scoring a block that is already in its lane.
double lane_rate(const Scorer& scorer, const Workload& workload, const Effort& effort);
// Windows a second, with each thread scoring all of them.
double window_rate(const WindowScorer& scorer, const Windows& windows, const Effort& effort);

// Puts a block's codes in a lane and scores it.
std::span<const float> score_block(Scorer::Lane& lane, const PlannedBlock& block, size_t columns);

}  // namespace metarnn::bench
