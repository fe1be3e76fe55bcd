// Each use of chance has a stream of its own, so that no part of a genome depends on which others were drawn.
#pragma once

#include "core/genome/locus.h"
#include "core/random.h"

namespace metarnn::simulate {

enum class Purpose : uint8_t {
  sizes,
  places,
  genes,
  domain,
  codon,
  allele,
  frequency,
  scores,
  lists,
  labels,
  sample,
  cohort
};

inline Random stream(uint64_t seed, Purpose purpose, uint64_t key) {
  return Random(seed, key << 8 | static_cast<uint64_t>(purpose));
}

inline Random stream(uint64_t seed, Purpose purpose, Locus locus, uint64_t detail = 0) {
  return stream(seed, purpose, (detail << 5 | index(locus.contig)) << 32 | locus.position.one_based());
}

// Close to a standard normal, and many times cheaper: the sum of four random bytes.
inline float quick_normal(Random& random) {
  const uint64_t pairs = random.bits() & 0x00ff00ff00ff00ffULL;
  return (static_cast<float>(static_cast<int>(pairs * 0x0001000100010001ULL >> 48)) - 510) * (1 / 147.8F);
}

}  // namespace metarnn::simulate
