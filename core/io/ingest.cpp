#include "core/io/ingest.h"

#include <algorithm>
#include <deque>
#include <tuple>

#include "core/error.h"
#include "core/features/release.h"
#include "core/io/ordered_pipeline.h"
#include "core/io/source_parser.h"
#include "core/progress.h"
#include "core/text.h"

namespace metarnn {
namespace {

// Small enough that text is parsed while it is still in the cache that inflating left it in.
constexpr size_t kChunkBytes = size_t{1} << 18;

class Ingest {
 public:
  explicit Ingest(IngestRequest request) : request_(std::move(request)) {
    if (request_.features.columns.features.empty()) {
      reject("{}: lists no features, and a store needs at least one", request_.features.name);
    }
    if (request_.provenance.source.empty()) name_source();
    // Every header is checked before any row is read, so that a mistake in the last file costs no hours.
    for (const Path& input : request_.inputs) tables_.emplace_back(input, source_table_options());
    StoreColumns& columns = request_.features.columns;
    std::erase_if(columns.comparisons, [&](const Column& column) {
      return !absent_sources({&column, 1}, tables_[0].layout()).empty();
    });
    for (const TableReader& table : tables_) {
      require_features(table.layout());
      const SourceParser& parser = parsers_.emplace_back(table.layout(), columns, request_.features.assembly);
      if (parser.assembly() != parsers_[0].assembly() || parser.has_codons() != parsers_[0].has_codons()) {
        reject(
            "{} and {} differ in assembly, or in having transcript columns. Ingest them into separate stores",
            tables_[0].layout().file(), table.layout().file());
      }
    }
  }

  Tally run() {
    StoreWriter writer(request_.output, request_.features.columns, request_.block_rows);
    uint64_t bytes = 0;
    for (TableReader& table : tables_) bytes += table.lines().bytes().file_size();
    Progress progress("ingest", bytes, "B");
    for (size_t input = 0; input < tables_.size(); ++input) read_input(input, writer, progress);
    add_held_rows(writer);
    if (rows_ == 0) reject("{}: has no rows of single-base changes", tables_[0].layout().file());

    Provenance& provenance = request_.provenance;
    provenance.assembly = parsers_[0].assembly();
    Tally counts = writer.finish(provenance);
    if (!parsers_[0].has_codons()) counts.add("rows without context: the source has no codon columns", rows_);
    if (lacks_release_ && parsers_[0].has_codons()) {
      counts.add(
          "files of an unknown release, which no model can be checked against: give --source dbNSFP4.3a or "
          "the like",
          tables_.size());
    }
    counts.add(skipped_);
    return counts;
  }

 private:
  struct Work {
    LineChunk chunk;
    ParsedRows rows;
  };

  void name_source() {
    std::string& source = request_.provenance.source;
    source = source_of_file(request_.inputs[0].filename().string());
    for (const Path& input : request_.inputs) {
      const std::string release = source_of_file(input.filename().string());
      require_same_meanings(request_.inputs[0].string(), source, input.string(), release,
                            "Ingest one release");
      add_release(source, release);
    }
    lacks_release_ = !names_release(source);
  }

  void require_features(const TableLayout& layout) const {
    const std::vector<std::string> absent = absent_sources(request_.features.columns.features, layout);
    if (absent.empty()) return;
    reject("{}: lacks {} column{} that {} needs: {}. {}", layout.file(), absent.size(),
           absent.size() == 1 ? "" : "s", request_.features.name, join(absent, ", "),
           request_.advice ? request_.advice(layout) : "Use a feature file that fits this source");
  }

  void read_input(size_t input, StoreWriter& writer, Progress& progress) {
    LineReader& lines = tables_[input].lines();
    uint64_t offset = 0;
    const auto read = [&](Work& work) {
      const bool more = lines.next_chunk(work.chunk, kChunkBytes);
      progress.advance(lines.bytes().file_offset() - offset);
      offset = lines.bytes().file_offset();
      return more;
    };
    const auto write = [&](Work& work) {
      skipped_.add(work.rows.skipped());
      if (!parsers_[input].has_codons()) {
        held_.push_back(std::exchange(work.rows, {}));
        return;
      }
      for (size_t i = 0; i < work.rows.size(); ++i) {
        try {
          writer.add(work.rows[i]);
        } catch (const InputError& error) {
          reject("{}: {}", tables_[input].layout().where(work.rows.line(i)), error.what());
        }
      }
      rows_ += work.rows.size();
    };
    run_in_order([] { return std::make_unique<Work>(); }, read,
                 [&](Work& work) { parsers_[input].parse(work.chunk, work.rows); }, write);
    request_.provenance.add_input(request_.inputs[input], lines.bytes().checksum());
  }

  void add_held_rows(StoreWriter& writer) {
    std::vector<const SourceRow*> rows;
    for (const ParsedRows& parsed : held_) {
      for (size_t i = 0; i < parsed.size(); ++i) rows.push_back(&parsed[i]);
    }
    const auto allele = [](const SourceRow* row) { return std::tie(row->locus, row->alt, row->ref); };
    std::stable_sort(rows.begin(), rows.end(), [&](auto* a, auto* b) { return allele(a) < allele(b); });
    const auto end =
        std::unique(rows.begin(), rows.end(), [&](auto* a, auto* b) { return allele(a) == allele(b); });
    skipped_.add_if_any("rows skipped: repeat of an earlier allele", rows.end() - end);
    rows.erase(end, rows.end());
    for (const SourceRow* row : rows) writer.add(*row);
    rows_ += rows.size();
  }

  IngestRequest request_;
  std::deque<TableReader> tables_;
  std::vector<SourceParser> parsers_;
  std::deque<ParsedRows> held_;
  bool lacks_release_ = false;
  uint64_t rows_ = 0;
  Tally skipped_;
};

}  // namespace

Tally ingest(IngestRequest request) {
  return Ingest(std::move(request)).run();
}

}  // namespace metarnn
