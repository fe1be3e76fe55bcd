// Parses the rows of dbNSFP, or of a plain table of annotated SNVs.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/features/source_row.h"
#include "core/io/column_cells.h"
#include "core/io/store_writer.h"

namespace metarnn {

// For opening a source with TableReader.
TableOptions source_table_options();

// The rows of some lines. It owns all that they point to.
class ParsedRows {
 public:
  size_t size() const { return rows_.size(); }
  const SourceRow& operator[](size_t i) const { return rows_[i]; }
  uint64_t line(size_t i) const { return lines_[i]; }
  const Tally& skipped() const { return skipped_; }

 private:
  friend class SourceParser;

  std::vector<SourceRow> rows_;
  std::vector<uint64_t> lines_;
  std::vector<SourceTranscript> transcripts_;
  std::vector<Code> codes_;
  std::deque<std::string> names_;
  Tally skipped_;
};

// Immutable, so threads share it.
class SourceParser {
 public:
  // `declared` is the assembly that the feature file gives, if any.
  SourceParser(const TableLayout& layout, const StoreColumns& columns, std::optional<Assembly> declared);

  Assembly assembly() const { return assembly_; }
  // False for a plain table, whose windows are one row.
  bool has_codons() const { return columns_[kCodonPosition].has_value(); }
  void parse(const LineChunk& chunk, ParsedRows& parsed) const;

 private:
  enum Field : uint8_t {
    kContig,
    kPosition,
    kOtherContig,
    kOtherPosition,
    kRef,
    kAlt,
    kResidueRef,
    kResidueAlt,
    // These are the same for all alleles of a base.
    kResidue,
    kCodon,
    kCodonPosition,
    // These stay the same along an exon.
    kTranscript,
    kGene,
    kStrand,
    kMane,
    kCanonical,
    kAppris,
    kSupport,
    kFieldCount
  };
  class Chunk;

  void find_loci(std::optional<Assembly> declared);

  const TableLayout* layout_;
  Assembly assembly_ = Assembly::grch38;
  std::array<std::optional<size_t>, kFieldCount> columns_;
  std::vector<ColumnCells> features_;
  std::vector<ColumnCells> comparisons_;
  std::vector<uint32_t> wanted_;  // every table column that is read, ascending
};

}  // namespace metarnn
