// A tile: some codons of a plan with one more on each side, small enough that its work stays in cache.
#pragma once

#include <span>

#include "infer/cpu/simd.h"

namespace metarnn::cpu {

struct Tile {
  std::span<const uint32_t> base_start;  // the plan's, for the tile's bases and one past them
  Rows entries;                          // prepared, from the first entry of the first context codon
  // For each entry, the inputs from this one on are the same as those of the entry before. Empty if that is
  // not known.
  std::span<const uint8_t> fresh_columns;

  // Without the two context codons. Codon 0 is the first context codon, so the scored ones count from 1.
  size_t codons() const { return (base_start.size() - 1) / 3 - 2; }
  // Counted from the tile's first entry.
  size_t first_entry(size_t base) const { return base_start[base] - base_start[0]; }
  size_t entries_at(size_t base) const { return base_start[base + 1] - base_start[base]; }
  size_t first_scored() const { return first_entry(3); }
  size_t scored() const { return first_entry(3 * codons() + 3) - first_scored(); }
  size_t size() const { return first_entry(base_start.size() - 1); }
};

}  // namespace metarnn::cpu
