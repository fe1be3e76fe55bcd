#include "core/io/score_table_writer.h"

#include <array>

#include "core/error.h"
#include "core/io/feature_file.h"
#include "core/io/genome_arrays.h"
#include "core/io/score_table.h"

namespace metarnn {
namespace {

constexpr std::array<RecordField, 5> kPageFields{{
    {"first", offsetof(PageSummary, first), Scalar::i32},
    {"last", offsetof(PageSummary, last), Scalar::i32},
    {"offset", offsetof(PageSummary, offset), Scalar::u64},
    {"size", offsetof(PageSummary, size), Scalar::u32},
    {"crc32c", offsetof(PageSummary, checksum), Scalar::u32},
}};

class ScoreTableWriter : public ScoreOutput {
 public:
  ScoreTableWriter(const Path& path, ScoreHeader header) : file_(path), header_(std::move(header)) {}

  void write(const Piece& piece) override {
    const ScorePages& pages = piece.pages;
    if (pages.summaries.empty()) return;
    if (pages.contig != held_.contig) flush();
    held_.contig = pages.contig;
    for (PageSummary summary : pages.summaries) {
      summary.offset += held_.bytes.size();
      held_.summaries.push_back(summary);
    }
    held_.bytes.insert(held_.bytes.end(), pages.bytes.begin(), pages.bytes.end());
  }

  Tally commit() override {
    flush();
    write_lift(file_, header_.lift);
    const ScoreOrigin& origin = header_.origin;
    Column column = origin.column;
    column.sources = {column.name};
    file_.write_text("/column", to_yaml({{column}}));
    file_.set_attribute(origin.model_checksum.empty() ? "column" : "model_checksum",
                        origin.model_checksum.empty() ? column.name : origin.model_checksum);
    file_.set_attribute("uses_frequency", column.uses_frequency ? "yes" : "no");
    const ScoreScope& scope = header_.scope;
    file_.set_attribute("store_checksum", scope.store_checksum);
    if (!scope.region.empty()) file_.set_attribute("region", scope.region);
    if (scope.shard.count > 1)
      file_.set_attribute("shard", fmt::format("{}/{}", scope.shard.number, scope.shard.count));
    finish_file(file_, kScoreTableFormat, header_.provenance);
    return {};
  }

 private:
  void flush() {
    if (held_.summaries.empty()) return;
    file_.write_records(contig_group(held_.contig) + "index", held_.summaries, kPageFields);
    file_.write(contig_group(held_.contig) + "pages", held_.bytes);
    write_transcripts(file_, held_.contig, header_.transcripts(held_.contig));
    held_.summaries.clear();
    held_.bytes.clear();
  }

  Hdf5Writer file_;
  ScoreHeader header_;
  ScorePages held_;
};

}  // namespace

std::unique_ptr<ScoreOutput> open_score_table_writer(const Path& path, ScoreHeader header) {
  return std::make_unique<ScoreTableWriter>(path, std::move(header));
}

}  // namespace metarnn
