// Transcripts, and the order in which they rank.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/genome/codon.h"
#include "core/genome/locus.h"

namespace metarnn {

// MANE Select, VEP_canonical, APPRIS and TSL packed so that a lower number ranks first.
enum class TranscriptRank : uint16_t { unranked = 0xffff };

// The arguments are entries of the dbNSFP columns, or empty where the source has no such column.
TranscriptRank transcript_rank(std::string_view mane, std::string_view canonical, std::string_view appris,
                               std::string_view support_level);

struct Transcript {
  std::string id;    // "." in a plain table without one
  std::string gene;  // likewise
  TranscriptRank rank = TranscriptRank::unranked;
  Strand strand = Strand::forward;
  Position first;  // the span of its rows, in genome order
  Position last;
};

inline bool ranks_before(const Transcript& a, const Transcript& b) {
  return a.rank != b.rank ? a.rank < b.rank : a.id < b.id;
}

// Which of an allele's transcripts give its score: the highest-scoring, the highest-ranked, or each.
enum class TranscriptRule : uint8_t { max, canonical, all };

std::string_view name(TranscriptRule rule);
std::optional<TranscriptRule> parse_transcript_rule(std::string_view text);

}  // namespace metarnn
