// Planned blocks made without a store, with their scores by the scalar reference.
#pragma once

#include <vector>

#include "bench/rates/workload.h"

namespace metarnn::bench {

struct BlockRecipe {
  size_t blocks = 1;
  size_t codons = 5000;  // in each; that is about as many as a store's block has
  size_t columns = 28;
  // A row misses what its gene does, and some of this many more columns. That gives up to 2^n patterns a
  // gene.
  size_t patchy_columns = 4;
  // Makes empty codons, full codons and rows that recur common, and a base may have this many entries.
  // Otherwise the alleles follow the genetic code's proportions.
  bool awkward = false;
  int most_alleles = 3;
  uint64_t seed = 1;
};

Workload random_workload(const BlockRecipe& recipe);

// The largest difference between `scores` and the reference's, over an even sample of at most `sample`
// entries. It is infinite if any score at all lies outside [0, 1].
double largest_error(std::span<const float> scores, const Model& model, const Workload& workload,
                     const PlannedBlock& block, size_t sample = SIZE_MAX);

}  // namespace metarnn::bench
