// What the store's writer and reader share. docs/formats.md describes the layout.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/features/block_builder.h"
#include "core/io/genome_arrays.h"
#include "core/io/store.h"

namespace metarnn::store_layout {

// A block's share of the arrays that its chromosome keeps for all blocks.
struct Slice {
  uint32_t first_placement;
  uint32_t first_set;  // in `set_start`, where a block has one value more than it has sets
  uint32_t sets;
  uint32_t first_flank_row;
  uint32_t rows_before;
  uint32_t rows_after;
};

inline constexpr std::array<RecordField, 6> kSliceFields{{
    {"first_placement", offsetof(Slice, first_placement), Scalar::u32},
    {"first_set", offsetof(Slice, first_set), Scalar::u32},
    {"sets", offsetof(Slice, sets), Scalar::u32},
    {"first_flank_row", offsetof(Slice, first_flank_row), Scalar::u32},
    {"rows_before", offsetof(Slice, rows_before), Scalar::u32},
    {"rows_after", offsetof(Slice, rows_after), Scalar::u32},
}};

inline constexpr std::array<RecordField, 8> kRowFields{{
    {"position", offsetof(Row, position), Scalar::i32},
    {"placement_set", offsetof(Row, placement_set), Scalar::u16},
    {"ref", offsetof(Row, ref), Scalar::u8},
    {"alt", offsetof(Row, alt), Scalar::u8},
    {"aaref", offsetof(Row, aaref), Scalar::letter},
    {"aaalt", offsetof(Row, aaalt), Scalar::letter},
    {"codon", offsetof(Row, codon), Scalar::u8},
    {"consequence", offsetof(Row, consequence), Scalar::u8},
}};

inline constexpr std::array<RecordField, 5> kPlacementFields{{
    {"transcript", offsetof(Placement, transcript), Scalar::u32},
    {"offset", offsetof(Placement, offset), Scalar::i32},
    {"direction", offsetof(Placement, direction), Scalar::i8},
    {"has_own_codon", offsetof(Placement, has_own_codon), Scalar::u8},
    {"own_codon", offsetof(Placement, own_codon), Scalar::u8},
}};

inline constexpr std::array<RecordField, 6> kSummaryFields{{
    {"first", offsetof(BlockSummary, first), Scalar::i32},
    {"last", offsetof(BlockSummary, last), Scalar::i32},
    {"rows", offsetof(BlockSummary, own_rows), Scalar::u32},
    {"missense_rows", offsetof(BlockSummary, missense_rows), Scalar::u32},
    {"number", offsetof(BlockSummary, number), Scalar::u32},
    {"contig", offsetof(BlockSummary, contig), Scalar::u8},
}};

// "/chr17/3/"
inline std::string block_group(const BlockSummary& block) {
  return contig_group(block.contig) + std::to_string(block.number) + "/";
}

// What a store keeps at its root.
struct Contents {
  StoreColumns columns;
  std::vector<BlockSummary> blocks;  // each chromosome's in order
  std::vector<LiftSegment> lift;
  int64_t transcripts = 0;
};

// Writes those, once the chromosomes are written, and moves the file into place.
void finish_store(Hdf5Writer& file, Contents contents, const Provenance& provenance);

// A comparison column of a block is each row's most damaging code, and then, only if some transcript's
// differs, a deflated stream: a byte for each transcript of each row (0 as the row, 1 missing, 2 other), then
// the others.
std::vector<uint8_t> encode_comparison(const FilledBlock& filled, size_t column, bool low_is_damaging);
// False if the bytes do not fit the block.
bool decode_comparison(std::span<const uint8_t> bytes, const Block& block, PerTranscript<Code>& codes);

}  // namespace metarnn::store_layout
