// Simulated annotations: noisy measures of the hidden truth, spread roughly as each real score is.
#pragma once

#include <span>

#include "core/features/source_row.h"
#include "core/random.h"

namespace metarnn::simulate {

// Whether dbNSFP gives the column as a list with an entry for each transcript.
bool is_listed_by_transcript(const Column& column);

// One bit for each feature of store_columns(): those that a whole gene lacks.
uint64_t draw_missing_scores(Random& random);

// The features that are the same for all alleles of a base.
void draw_base_scores(float constraint, Random& random, std::span<Code> features);

struct AlleleTruth {
  float harm = 0;
  double frequency = 0;
  bool is_missense = true;
  uint64_t missing = 0;  // as draw_missing_scores gives
};

// The other features, and the comparison columns as [columns, transcripts].
void draw_allele_scores(const AlleleTruth& allele, Random& random, std::span<Code> features,
                        std::span<Code> comparisons);

}  // namespace metarnn::simulate
