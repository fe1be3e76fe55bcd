// Pages: the form in which a score table holds its rows, a little over three bytes each. A page has no
// entropy coding, so that one row is found without unpacking the others. docs/formats.md gives the layout.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/model/score.h"

namespace metarnn {

// Stored as it is.
struct PageSummary {
  Position first;
  Position last;
  uint64_t offset = 0;  // in the array that holds it
  uint32_t size = 0;
  uint32_t checksum = 0;
};

// Consecutive pages of one chromosome, whose offsets count from `bytes`.
struct ScorePages {
  Contig contig{};
  std::vector<PageSummary> summaries;
  std::vector<uint8_t> bytes;

  std::span<const uint8_t> page(const PageSummary& summary) const {
    return std::span(bytes).subspan(summary.offset, summary.size);
  }
};

// Replaces `pages` with the block's own rows that lie in the region.
void encode_pages(const Block& block, const PerTranscript<Code>& scores, const Region& region,
                  ScorePages& pages);

// Whether a page can be decoded without reading out of bounds.
bool is_sound_page(std::span<const uint8_t> page, size_t transcripts);
// The page has no row from `from` up to this position, and has one there or a few bases on. `from` is not
// past its last row.
Position next_reached(std::span<const uint8_t> page, Position from);
// Appends the rows from `first` to `last`.
void decode_page(std::span<const uint8_t> page, Position first, Position last, ScoredRows& rows);

}  // namespace metarnn
