// The codons that training leaves alone, for evaluation and calibration.
#pragma once

#include "core/genome/locus.h"
#include "core/random.h"

namespace metarnn {

// Whether a codon (the locus of its middle base, see Dataset) is among the reserved `share` of all codons. It
// depends on nothing else, not even a seed, so a codon stays reserved whatever release of the labels or of
// metarnn a model is trained with, and a larger share contains a smaller one. Never change this hash.
constexpr bool is_held_out(Locus codon, double share) {
  const uint64_t place =
      uint64_t{static_cast<uint8_t>(codon.contig)} << 32 | static_cast<uint32_t>(codon.position.one_based());
  return static_cast<double>(mix_bits(place + stable_hash("holdout")) >> 11) * 0x1p-53 < share;
}

}  // namespace metarnn
