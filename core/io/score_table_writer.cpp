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

// Pages are held until they make an array of this size.
constexpr size_t kArrayBytes = size_t{1} << 21;

class ScoreTableWriter : public ScoreOutput {
 public:
  ScoreTableWriter(const Path& path, ScoreHeader header) : file_(path), header_(std::move(header)) {}

  void write(const Piece& piece) override {
    const ScorePages& pages = piece.pages;
    if (pages.summaries.empty()) return;
    if (pages.contig != contig_) finish_contig();
    contig_ = pages.contig;
    for (const PageSummary& page : pages.summaries) {
      index_.emplace_back(page).offset = held_.size();
      held_.insert(held_.end(), pages.page(page).begin(), pages.page(page).end());
      if (held_.size() >= kArrayBytes) write_array();
    }
  }

  Tally commit() override {
    finish_contig();
    write_lift(file_, header_.lift);
    const ScoreOrigin& origin = header_.origin;
    Column column = origin.column;
    column.sources = {column.name};
    file_.write_text("/column", to_yaml({{column}}));
    file_.set_attribute(origin.model_checksum.empty() ? "column" : "model_checksum",
                        origin.model_checksum.empty() ? column.name : origin.model_checksum);
    file_.set_attribute("uses_frequency", column.uses_frequency ? "yes" : "no");
    if (origin.pools_transcripts) file_.set_attribute("transcripts", "pooled");
    const ScoreScope& scope = header_.scope;
    file_.set_attribute("store_checksum", scope.store_checksum);
    if (!scope.region.empty()) file_.set_attribute("region", scope.region);
    if (scope.shard.count > 1)
      file_.set_attribute("shard", fmt::format("{}/{}", scope.shard.number, scope.shard.count));
    finish_file(file_, kScoreTableFormat, header_.provenance);
    return {};
  }

 private:
  void write_array() {
    file_.write(page_array(contig_, arrays_++), held_);
    held_.clear();
  }

  void finish_contig() {
    if (index_.empty()) return;
    if (!held_.empty()) write_array();
    file_.write_records(contig_group(contig_) + "index", index_, kPageFields);
    write_transcripts(file_, contig_, header_.transcripts(contig_));
    index_.clear();
    arrays_ = 0;
  }

  Hdf5Writer file_;
  ScoreHeader header_;
  Contig contig_{};
  std::vector<PageSummary> index_;
  size_t arrays_ = 0;
  std::vector<uint8_t> held_;
};

}  // namespace

std::unique_ptr<ScoreOutput> open_score_table_writer(const Path& path, ScoreHeader header) {
  return std::make_unique<ScoreTableWriter>(path, std::move(header));
}

}  // namespace metarnn
