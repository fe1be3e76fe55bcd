#include "core/io/score_text.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/io/bgzf.h"
#include "core/io/tabix_builder.h"
#include "core/io/text_writer.h"

namespace metarnn {

size_t ScoreFormatter::append(Contig contig, const ScoredRows& source, std::span<const ScoredRow> rows,
                              std::span<const Transcript> transcripts, std::string& text) {
  if (named_ != transcripts.data()) names_.assign(transcripts.size(), {});
  named_ = transcripts.data();
  std::array<char, 32> start{};
  char* const position_at = start.data() + name(contig).copy(start.data(), 2) + 1;
  position_at[-1] = '\t';

  size_t lines = 0;
  while (!rows.empty()) {
    const ScoredRow& allele = rows[0];
    size_t count = 1;
    while (count < rows.size() && rows[count].position == allele.position && rows[count].alt == allele.alt &&
           rows[count].ref == allele.ref) {
      ++count;
    }
    choose_scores(source, rows.first(count), transcripts, rule_, origin_, chosen_);
    rows = rows.subspan(count);
    char* const position_end = std::to_chars(position_at, position_at + 12, allele.position.one_based()).ptr;
    for (const ChosenScore& chosen : chosen_) {
      const std::array change{'\t', letter(allele.ref), '\t', letter(allele.alt),
                              '\t', chosen.row->aaref,  '\t', chosen.row->aaalt};
      text.append(start.data(), std::copy(change.begin(), change.end(), position_end) - start.data());
      std::string& names = names_[chosen.transcript - named_];
      if (names.empty())
        names = '\t' + text_cell(chosen.transcript->gene) + '\t' +
                (origin_.pools_transcripts ? "." : text_cell(chosen.transcript->id)) + '\t';
      text += names;
      origin_.append_score(chosen.score, text);
      text += '\n';
    }
    lines += chosen_.size();
  }
  return lines;
}

namespace {

class ScoreTextWriter : public ScoreOutput {
 public:
  ScoreTextWriter(const Path& path, ScoreHeader header, TranscriptRule rule)
      : header_(std::move(header)),
        rule_(rule),
        compressed_(names_compressed_file(path)),
        output_(path),
        file_(FileDescriptor::for_writing(output_.path(), output_.name())) {
    header_.origin.require_rule(rule);
    std::string first_block;
    if (compressed_) append_bgzf(kScoreTextHeader, first_block);
    put(compressed_ ? first_block : kScoreTextHeader);
    if (compressed_ && !output_.is_stream()) index_.emplace(path.string() + ".tbi", offset_);
  }

  std::unique_ptr<Piece> new_piece() const override {
    return std::make_unique<TextPiece>(header_.origin, rule_);
  }

  void prepare(Piece& any) const override {
    auto& piece = static_cast<TextPiece&>(any);
    piece.text.clear();
    piece.stretches.clear();
    piece.lines = 0;
    for (const PageSummary& page : piece.pages.summaries) {
      piece.rows.clear();
      decode_page(piece.pages.page(page), page.first, page.last, piece.rows);
      format_rows(piece);
    }
    piece.blocks.clear();
    piece.block_sizes.clear();
    if (compressed_) append_bgzf(piece.text, piece.blocks, &piece.block_sizes);
  }

  void write(const Piece& any) override {
    const auto& piece = static_cast<const TextPiece&>(any);
    if (index_)
      index_->add(piece.pages.contig, piece.stretches, offset_, piece.block_sizes, piece.text.size());
    put(compressed_ ? piece.blocks : piece.text);
    lines_ += piece.lines;
  }

  Tally commit() override {
    if (index_) index_->finish(offset_);
    if (compressed_) put(bgzf_end_block());
    file_.close();
    // The index is moved last, but its time is set now: readers distrust one that is older than its file.
    if (index_) index_->save();
    output_.commit();
    if (index_) index_->commit();
    Tally counts;
    counts.add("lines written", lines_);
    return counts;
  }

 private:
  struct TextPiece : Piece {
    TextPiece(const ScoreOrigin& origin, TranscriptRule rule) : formatter(origin, rule) {}

    ScoreFormatter formatter;
    ScoredRows rows;
    std::string text;
    size_t lines = 0;
    std::vector<TabixBuilder::Stretch> stretches;
    std::string blocks;
    std::vector<size_t> block_sizes;
  };

  void format_rows(TextPiece& piece) const {
    const Contig contig = piece.pages.contig;
    for (std::span<const ScoredRow> rest = piece.rows.rows; !rest.empty();) {
      const Position last = TabixBuilder::end_of_window(rest[0].position);
      const auto end = std::partition_point(rest.begin(), rest.end(),
                                            [&](const ScoredRow& row) { return row.position <= last; });
      const std::span<const ScoredRow> window(rest.begin(), end);
      const size_t lines =
          piece.formatter.append(contig, piece.rows, window, header_.transcripts(contig), piece.text);
      if (lines > 0)
        piece.stretches.push_back({window.front().position, window.back().position, piece.text.size()});
      piece.lines += lines;
      rest = rest.subspan(window.size());
    }
  }

  void put(std::string_view bytes) {
    file_.write(std::as_bytes(std::span(bytes)));
    offset_ += bytes.size();
  }

  ScoreHeader header_;
  TranscriptRule rule_;
  bool compressed_;
  OutputFile output_;
  FileDescriptor file_;
  std::optional<TabixBuilder> index_;
  uint64_t offset_ = 0;
  uint64_t lines_ = 0;
};

}  // namespace

std::unique_ptr<ScoreOutput> open_score_text_writer(const Path& path, ScoreHeader header,
                                                    TranscriptRule rule) {
  return std::make_unique<ScoreTextWriter>(path, std::move(header), rule);
}

}  // namespace metarnn
