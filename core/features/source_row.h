// One row of dbNSFP or of a plain table, parsed: what a store is built from.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/features/column.h"
#include "core/genome/codon.h"
#include "core/genome/locus.h"
#include "core/genome/transcript.h"

namespace metarnn {

// A base's place in a coding sequence is 3 x (aapos - 1) + codonpos, from 1.
inline constexpr int32_t kNoPlace = 0;
inline constexpr int32_t kLastPlace = 3'000'000;

// What a row says about one transcript.
struct SourceTranscript {
  std::string_view id;
  std::string_view gene;
  TranscriptRank rank = TranscriptRank::unranked;
  Strand strand = Strand::forward;
  int32_t place = kNoPlace;  // none for a splice site, or in a plain table
  Codon codon;
};

enum class Consequence : uint8_t { missense, stop_gained, stop_lost, splice, synonymous };

constexpr Consequence consequence_of(char aaref, char aaalt) {
  if (aaref == kNoResidue || aaalt == kNoResidue) return Consequence::splice;
  if (aaref == aaalt) return Consequence::synonymous;
  if (aaalt == kStop) return Consequence::stop_gained;
  return aaref == kStop ? Consequence::stop_lost : Consequence::missense;
}

struct SourceRow {
  Locus locus;
  std::optional<Locus> other_locus;  // on the other assembly
  Base ref{};
  Base alt{};
  char aaref = kNoResidue;
  char aaalt = kNoResidue;
  Consequence consequence = Consequence::missense;
  std::span<const SourceTranscript> transcripts;  // at least one
  std::span<const Code> features;
  std::span<const Code> comparisons;  // [comparison columns, transcripts]
};

}  // namespace metarnn
