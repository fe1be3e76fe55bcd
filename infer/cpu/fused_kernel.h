// One-layer missense networks, with no window ever built.
//
// An entry's two states need only the steps up to its own row from each side. Those steps are the same for
// all alleles of a codon, so each codon runs one chain of at most five steps in each direction, and each
// allele takes one last step from the state at its base. Projection is linear, so a context row's projection
// is the mean of its alleles' projections. And the last columns of a store, conservation and frequencies, are
// mostly the same for all alleles of a base, so their part of the projection is shared too.
#pragma once

#include <vector>

#include "infer/cpu/tile.h"

namespace metarnn::cpu {

// Working memory; one for each thread.
class FusedKernel {
 public:
  explicit FusedKernel(const Simd& simd) : simd_(&simd) {}

  // Adds the logit of each of the tile's scored entries to `logits`.
  void add_logits(const PackedNetwork& network, const Tile& tile, float* logits);

 private:
  void find_shared_inputs(const Tile& tile, size_t inputs, size_t outputs);
  void run_direction(const PackedLayer& layer, bool backward, const Tile& tile, Rows last_states);

  const Simd* simd_;
  size_t split_ = 0;  // the inputs from here on are shared
  size_t leader_count_ = 0;
  std::vector<const float*> leaders_;    // the entries at which the shared inputs change
  std::vector<const float*> shared_of_;  // each entry's row of `shared_`
  Floats shared_;
  Floats projections_;
  Floats means_;
  Floats states_;
  Floats last_states_;
  Floats scratch_;
  std::vector<uint32_t> live_;             // for each codon, a bit for each of its window's nine bases
  std::vector<const float*> chain_state_;  // for each codon
  std::vector<const float*> base_state_;   // that each base's alleles step from
  std::vector<Step> steps_;
};

}  // namespace metarnn::cpu
