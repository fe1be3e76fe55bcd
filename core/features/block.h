// A block: consecutive rows of one chromosome, with the rows from beyond both ends that their windows reach.
// It is the unit of reading, scoring and sharding, and needs nothing from any other block.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/features/source_row.h"

namespace metarnn {

// Three alleles in six frames, and splice rows, fit twice over.
inline constexpr size_t kMostRowsAtPosition = 40;

// Stored as it is. The row's feature codes lie in a separate matrix.
struct Row {
  Position position;
  uint16_t placement_set = 0;
  Base ref{};
  Base alt{};
  char aaref = kNoResidue;
  char aaalt = kNoResidue;
  Codon codon;  // on the row's first transcript
  Consequence consequence = Consequence::missense;
};

// Where one exon of a transcript lies, or that a row belongs to a transcript without a place in it. All rows
// of an exon share one placement, which is how transcripts are run-encoded. Stored as it is.
struct Placement {
  uint32_t transcript = 0;  // among the transcripts of the block's chromosome
  int32_t offset = 0;
  int8_t direction = 0;  // 1 or -1 by strand; 0 for no place
  uint8_t has_own_codon = 0;
  Codon own_codon;  // where this transcript's codon is not the row's
  uint8_t unused = 0;

  int32_t place(Position position) const { return offset + direction * position.one_based(); }
  Codon codon(const Row& row) const { return has_own_codon != 0 ? own_codon : row.codon; }
  friend bool operator==(const Placement&, const Placement&) = default;
};

struct Block {
  Contig contig{};
  // By position, then ALT. Rows outside [own_begin, own_end) are the flanks, which other blocks own.
  std::vector<Row> rows;
  uint32_t own_begin = 0;
  uint32_t own_end = 0;
  // Set s is placements[set_start[s]] up to placements[set_start[s + 1]], highest-ranked transcript first.
  std::vector<Placement> placements;
  std::vector<uint32_t> set_start{0};

  std::span<const Placement> placement_set(size_t set) const {
    return std::span(placements).subspan(set_start[set], set_start[set + 1] - set_start[set]);
  }
  std::span<const Placement> placements_of(const Row& row) const { return placement_set(row.placement_set); }
  bool owns(size_t row) const { return own_begin <= row && row < own_end; }
};

// A value for each transcript of each row of a block. Nearly always a row's transcripts agree, so only the
// values that differ from the row's are listed.
template <typename T>
struct PerTranscript {
  struct Exception {
    uint32_t row;
    uint16_t placement;  // index in the row's placement set
    T value;
  };

  std::vector<T> by_row;              // one for each row of the block, flanks included
  std::vector<Exception> exceptions;  // sorted by row, then placement

  T at(uint32_t row, size_t placement) const {
    size_t low = 0;
    for (size_t high = exceptions.size(); low < high;) {
      const size_t middle = (low + high) / 2;
      const Exception& e = exceptions[middle];
      if (e.row == row && e.placement == placement) return e.value;
      if (e.row < row || (e.row == row && e.placement < placement)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return by_row[row];
  }
};

}  // namespace metarnn
