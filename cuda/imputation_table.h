// The imputations that one stream's fused kernel has needed so far, in a hash table on the GPU. The kernel
// finds each row's pattern of missing inputs itself, so the host looks at no row until the table lacks one.
#pragma once

#include <span>
#include <vector>

#include "cuda/budget.h"
#include "cuda/memory.h"

namespace metarnn::gpu {

class ImputationTable {
 public:
  // `padded_inputs` is the kernel's.
  ImputationTable(const Gpu& gpu, const FeatureBinding& binding, size_t padded_inputs, const Budget& budget);

  bool has(uint64_t pattern) const { return pattern == 0 || slots_.data()[place_of(pattern)].pattern != 0; }
  // Solves for distinct new patterns. Returns false, and adds none, if there is no room for them all.
  bool add(std::span<const uint64_t> patterns);
  void clear();

  // Brings the GPU's copy up to date. Wait for the stream before changing the table again.
  Imputations send(Stream& stream);

 private:
  size_t place_of(uint64_t pattern) const;

  const FeatureBinding* binding_;
  size_t row_length_;
  size_t most_patterns_;
  size_t most_rows_;
  size_t slot_count_;

  size_t patterns_ = 0;
  size_t rows_ = 0;
  bool is_sent_ = false;
  std::vector<float> unsent_;  // the last rows

  PinnedBuffer<PatternSlot> slots_;
  PinnedBuffer<float> staging_;
  Buffer<PatternSlot> device_slots_;
  Buffer<float> device_weights_;
};

}  // namespace metarnn::gpu
