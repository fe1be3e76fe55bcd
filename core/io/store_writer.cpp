#include "core/io/store_writer.h"

#include <algorithm>
#include <bitset>
#include <optional>
#include <utility>

#include "core/error.h"
#include "core/io/store_layout.h"

namespace metarnn {

using namespace store_layout;

class StoreWriter::State {
 public:
  State(const Path& path, StoreColumns columns, size_t block_rows)
      : file_(path),
        columns_(std::move(columns)),
        block_rows_(std::clamp<size_t>(block_rows, 1, kBlockRows)) {}

  void add(const SourceRow& row) {
    if (!builder_ || row.locus.contig != last_.contig) {
      start_contig(row.locus.contig);
    } else if (row.locus.position < last_.position) {
      reject(
          "position {} comes after {} on chromosome {}. Rows must be sorted by position, as dbNSFP's own "
          "files are",
          row.locus.position.one_based(), last_.position.one_based(), name(last_.contig));
    } else if (builder_->rows() >= block_rows_ && row.locus.position != last_.position) {
      write_block();
    }
    last_ = row.locus;
    if (!builder_->add(row)) {
      ++repeated_;
      return;
    }
    lift_.add(row.locus, row.other_locus);
    ++rows_by_consequence_[static_cast<size_t>(row.consequence)];
    if (!row.other_locus) ++unlifted_;
  }

  Tally finish(const Provenance& provenance) {
    finish_contig();
    finish_store(file_, {columns_, blocks_, lift_.segments(), transcripts_}, provenance);

    const auto rows_of = [&](Consequence kind) { return rows_by_consequence_[static_cast<size_t>(kind)]; };
    Tally counts;
    counts.add("missense rows", rows_of(Consequence::missense));
    counts.add_if_any("stop rows", rows_of(Consequence::stop_gained) + rows_of(Consequence::stop_lost));
    counts.add_if_any("splice rows", rows_of(Consequence::splice));
    counts.add_if_any("synonymous rows", rows_of(Consequence::synonymous));
    if (!lift_.segments().empty())
      counts.add_if_any("rows with no position on the other assembly", unlifted_);
    counts.add_if_any("rows skipped: repeat of an earlier row", repeated_);
    counts.add_if_any("transcripts split where their places turn back", broken_transcripts_);
    return counts;
  }

 private:
  void start_contig(Contig contig) {
    if (seen_[index(contig)]) {
      reject(
          "chromosome {} comes again after other rows. Each chromosome's rows must be together, and given "
          "once",
          name(contig));
    }
    finish_contig();
    seen_[index(contig)] = true;
    builder_.emplace(contig, columns_.features.size(), columns_.comparisons.size());
    blocks_in_contig_ = 0;
  }

  void write_block() {
    const FilledBlock& filled = builder_->close_block();
    const std::vector<Row>& rows = filled.block.rows;
    const auto missense = std::count_if(
        rows.begin(), rows.end(), [](const Row& row) { return row.consequence == Consequence::missense; });
    blocks_.push_back({rows.front().position, rows.back().position, static_cast<uint32_t>(rows.size()),
                       static_cast<uint32_t>(missense), blocks_in_contig_++, last_.contig});
    const std::string group = block_group(blocks_.back());
    file_.write_records(group + "rows", rows, kRowFields);
    file_.write(group + "features", filled.features, {rows.size(), columns_.features.size()});
    for (size_t i = 0; i < columns_.comparisons.size(); ++i) {
      file_.write(fmt::format("{}comparison{}", group, i),
                  encode_comparison(filled, i, columns_.comparisons[i].low_is_damaging));
    }
  }

  void finish_contig() {
    if (!builder_) return;
    if (builder_->rows() > 0) write_block();
    std::vector<Slice> slices;
    BlockFlanks all{{.set_start = {}}};
    const auto append = [](auto& to, const auto& from) {
      to.insert(to.end(), from.begin(), from.end());
      return static_cast<uint32_t>(to.size() - from.size());
    };
    for (size_t number = 0; number < blocks_in_contig_; ++number) {
      const BlockFlanks flanks = builder_->flanks(number);
      const Block& block = flanks.block;
      append(all.features, flanks.features);
      slices.push_back({append(all.block.placements, block.placements),
                        append(all.block.set_start, block.set_start),
                        static_cast<uint32_t>(block.set_start.size() - 1), append(all.block.rows, block.rows),
                        block.own_begin, static_cast<uint32_t>(block.rows.size()) - block.own_begin});
    }
    const std::string group = contig_group(last_.contig);
    file_.write_records(group + "slices", slices, kSliceFields);
    file_.write_records(group + "placements", all.block.placements, kPlacementFields);
    file_.write(group + "set_start", all.block.set_start);
    file_.write_records(group + "flank_rows", all.block.rows, kRowFields);
    file_.write(group + "flank_features", all.features, {all.block.rows.size(), columns_.features.size()});
    write_transcripts(file_, last_.contig, builder_->transcripts());
    transcripts_ += static_cast<int64_t>(builder_->transcripts().size());
    broken_transcripts_ += builder_->broken_transcripts();
    builder_.reset();
  }

  Hdf5Writer file_;
  StoreColumns columns_;
  size_t block_rows_;
  std::optional<BlockBuilder> builder_;
  uint32_t blocks_in_contig_ = 0;
  Locus last_;
  std::bitset<kContigCount> seen_;
  std::vector<BlockSummary> blocks_;
  LiftBuilder lift_;

  std::array<int64_t, 5> rows_by_consequence_{};
  int64_t transcripts_ = 0;
  uint64_t unlifted_ = 0;
  uint64_t repeated_ = 0;
  uint64_t broken_transcripts_ = 0;
};

StoreWriter::StoreWriter(const Path& path, StoreColumns columns, size_t block_rows)
    : state_(std::make_unique<State>(path, std::move(columns), block_rows)) {}
StoreWriter::~StoreWriter() = default;

void StoreWriter::add(const SourceRow& row) {
  state_->add(row);
}
Tally StoreWriter::finish(const Provenance& provenance) {
  return state_->finish(provenance);
}

}  // namespace metarnn
