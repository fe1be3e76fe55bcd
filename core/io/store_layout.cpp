#include "core/io/store_layout.h"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "core/io/feature_file.h"
#include "core/text.h"

namespace metarnn::store_layout {
namespace {

enum Difference : uint8_t { kAsRow, kMissing, kOther };

void append_code(Code code, std::vector<uint8_t>& bytes) {
  bytes.push_back(code & 0xff);
  bytes.push_back(code >> 8);
}

Code code_at(const uint8_t* bytes) {
  return static_cast<Code>(bytes[0] | bytes[1] << 8);
}

}  // namespace

void finish_store(Hdf5Writer& file, Contents contents, const Provenance& provenance) {
  std::stable_sort(contents.blocks.begin(), contents.blocks.end(),
                   [](const BlockSummary& a, const BlockSummary& b) { return a.contig < b.contig; });
  file.write_records("/blocks", contents.blocks, kSummaryFields);
  file.write_text("/columns", to_yaml(contents.columns));
  write_lift(file, Lift(std::move(contents.lift)));

  int64_t rows = 0;
  int64_t missense_rows = 0;
  for (const BlockSummary& block : contents.blocks) {
    rows += block.own_rows;
    missense_rows += block.missense_rows;
  }
  file.set_attribute("rows", rows);
  file.set_attribute("missense_rows", missense_rows);
  file.set_attribute("transcripts", contents.transcripts);
  file.set_attribute("features", join(names(contents.columns.features), ", "));
  file.set_attribute("comparisons", join(names(contents.columns.comparisons), ", "));
  finish_file(file, kStoreFormat, provenance);
}

std::vector<uint8_t> encode_comparison(const FilledBlock& filled, size_t column, bool low_is_damaging) {
  std::vector<uint8_t> bytes;
  std::vector<uint8_t> differences;
  std::vector<uint8_t> others;
  bool differs = false;
  for (size_t r = 0; r < filled.block.rows.size(); ++r) {
    const size_t count = filled.block.placements_of(filled.block.rows[r]).size();
    const auto codes =
        std::span(filled.comparisons).subspan(filled.comparison_start[r] + column * count, count);
    Code worst = kMissingCode;
    for (const Code code : codes) {
      if (is_more_damaging(code, worst, low_is_damaging)) worst = code;
    }
    append_code(worst, bytes);
    for (const Code code : codes) {
      differences.push_back(code == worst ? kAsRow : code == kMissingCode ? kMissing : kOther);
      if (differences.back() == kOther) append_code(code, others);
      differs = differs || code != worst;
    }
  }
  if (!differs) return bytes;

  differences.insert(differences.end(), others.begin(), others.end());
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  const size_t start = bytes.size();
  bytes.resize(start + libdeflate_deflate_compress_bound(compressor.get(), differences.size()));
  bytes.resize(start + libdeflate_deflate_compress(compressor.get(), differences.data(), differences.size(),
                                                   &bytes[start], bytes.size() - start));
  return bytes;
}

bool decode_comparison(std::span<const uint8_t> bytes, const Block& block, PerTranscript<Code>& codes) {
  const size_t rows = block.own_end - block.own_begin;
  if (bytes.size() < rows * sizeof(Code)) return false;
  codes.by_row.assign(block.rows.size(), kMissingCode);
  std::memcpy(&codes.by_row[block.own_begin], bytes.data(), rows * sizeof(Code));
  bytes = bytes.subspan(rows * sizeof(Code));
  if (bytes.empty()) return true;

  size_t entries = 0;
  for (size_t r = block.own_begin; r < block.own_end; ++r)
    entries += block.placements_of(block.rows[r]).size();
  std::vector<uint8_t> differences(entries * (1 + sizeof(Code)));
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  size_t size = 0;
  if (libdeflate_deflate_decompress(decompressor.get(), bytes.data(), bytes.size(), differences.data(),
                                    differences.size(), &size) != LIBDEFLATE_SUCCESS) {
    return false;
  }
  const uint8_t* difference = differences.data();
  size_t other = entries;
  for (uint32_t r = block.own_begin; r < block.own_end; ++r) {
    for (size_t p = 0; p < block.placements_of(block.rows[r]).size(); ++p, ++difference) {
      if (*difference == kAsRow) continue;
      const Code code = *difference == kMissing ? kMissingCode : code_at(&differences[other]);
      codes.exceptions.push_back({r, static_cast<uint16_t>(p), code});
      if (*difference != kMissing) other += sizeof(Code);
    }
  }
  return other == size;
}

}  // namespace metarnn::store_layout
