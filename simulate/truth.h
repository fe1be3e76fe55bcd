// The hidden quantities behind a simulated genome. Scores measure them with noise, and labels are drawn from
// them. Each is a function of the seed and a place, so rows and labels agree without sharing any state.
#pragma once

#include "simulate/cluster.h"

namespace metarnn::simulate {

class Truth {
 public:
  explicit Truth(uint64_t seed) : seed_(seed) {}

  // How little change the codon of a base tolerates: standard normal, and alike within a domain.
  float constraint(Locus locus, Strand strand, int32_t place) const;
  // How drastic one allele is, wherever it lies: standard normal.
  float severity(Locus locus, Base alt) const;
  // In the population that has it most. Nearly always 0, and more often so for a harmful allele.
  double frequency(Locus locus, Base alt, float harm) const;

  // What the scores of an allele measure: standard normal.
  static float harm(float constraint, float severity) { return 0.6F * constraint + 0.8F * severity; }

  // The log odds that a classified variant is pathogenic. Both depend on the codon on each side, of which a
  // variant's own scores say little.
  double missense_log_odds(Contig contig, const TranscriptModel& transcript, int32_t place, Base alt) const;
  double indel_log_odds(Contig contig, const TranscriptModel& transcript, int32_t first_place,
                        int32_t last_place) const;

 private:
  // Over the places from `first` to `last` that the transcript has; 0 if it has none.
  double mean_constraint(Contig contig, const TranscriptModel& transcript, int32_t first, int32_t last) const;

  uint64_t seed_;
};

}  // namespace metarnn::simulate
