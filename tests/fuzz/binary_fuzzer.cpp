// The decoders behind the checksums, which a file that was made to deceive would reach, and gzip.
#include <array>
#include <cstring>

#include "core/io/bgzf.h"
#include "core/io/line_reader.h"
#include "core/io/score_page.h"
#include "core/io/store_layout.h"
#include "tests/fuzz/input.h"

namespace metarnn::fuzz {
namespace {

constexpr int kTranscripts = 2;
constexpr uint16_t kRows = 12;

// Twelve rows on two transcripts, whose values differ on some.
FilledBlock small_block() {
  FilledBlock filled{{.contig = contig_number(1),
                      .own_end = kRows,
                      .placements = {{0, -99, 1}, {1, -96, 1}},
                      .set_start = {0, kTranscripts}}};
  for (uint16_t row = 0; row < kRows; ++row) {
    filled.block.rows.push_back({Position(100 + row / 3 * 4), 0, Base::a, static_cast<Base>(1 + row % 3), 'K',
                                 'R', Codon::parse("AAA")});
    filled.comparison_start.push_back(kTranscripts * row);
    filled.comparisons.insert(filled.comparisons.end(), {row, static_cast<Code>(row % 4)});
  }
  return filled;
}

// Random bytes are seldom close to valid, so the input is laid over valid ones by exclusive or.
template <typename Bytes>
Bytes changed(Bytes valid, std::string_view changes) {
  valid.resize(std::max(valid.size(), changes.size()));
  for (size_t i = 0; i < changes.size(); ++i) valid[i] ^= changes[i];
  return valid;
}

void score_page(std::string_view bytes) {
  const Block block = small_block().block;
  ScorePages pages;
  encode_pages(block, {std::vector<Code>(block.rows.size(), 7), {{3, 1, 9}}}, {block.contig}, pages);
  const std::vector<uint8_t> page = changed(pages.bytes, bytes);
  if (!is_sound_page(page, kTranscripts)) return;
  for (const Position first : {Position(1), Position(105)}) {
    ScoredRows rows;
    decode_page(page, first, kLastPosition, rows);
    for (const TranscriptScore& score : rows.scores) require(score.transcript < kTranscripts);
  }
}

void comparison(std::string_view bytes) {
  const FilledBlock filled = small_block();
  PerTranscript<Code> codes;
  if (store_layout::decode_comparison(changed(store_layout::encode_comparison(filled, 0, false), bytes),
                                      filled.block, codes)) {
    require(codes.by_row.size() == filled.block.rows.size());
  }
}

void compressed_lines(std::string_view bytes) {
  std::string valid;
  append_bgzf("one line\nand one line more\r\n", valid);
  valid += bgzf_end_block();
  LineReader lines(as_file(changed(valid, bytes)));
  while (const auto line = lines.next()) require(line->find('\n') == std::string_view::npos);
}

constexpr std::array<Parser, 3> kParsers{score_page, comparison, compressed_lines};

}  // namespace
}  // namespace metarnn::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return metarnn::fuzz::run_one(metarnn::fuzz::kParsers, data, size);
}
