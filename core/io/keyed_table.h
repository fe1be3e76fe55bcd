// A user's table of annotations, held in memory as codes and looked up by allele, position or gene.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/features/column.h"
#include "core/genome/codon.h"
#include "core/genome/locus.h"
#include "core/io/table_reader.h"
#include "core/tally.h"

namespace metarnn {

enum class JoinKey : uint8_t { allele, position, gene };

class KeyedTable {
 public:
  // With no `key`, it is the finest that the header has columns for. Of a table with positions on both
  // assemblies, those of `preferred` are taken. Where rows share a key, the most damaging values count,
  // but only alleles may repeat unless `key` is given.
  KeyedTable(const Path& path, std::vector<Column> columns, std::optional<JoinKey> key, Assembly preferred);

  const std::string& name() const { return name_; }
  uint32_t checksum() const { return checksum_; }
  JoinKey key() const { return key_; }
  // Where the header shows it.
  std::optional<Assembly> assembly() const { return assembly_; }
  const Tally& skipped() const { return skipped_; }

  // An entry is one distinct key.
  size_t entries() const { return entries_.size(); }
  std::span<const Code> codes(size_t entry) const {
    return std::span(codes_).subspan(entries_[entry].row * columns_.size(), columns_.size());
  }
  // For a join by allele or by position; the latter ignores the bases.
  std::optional<size_t> find(Locus locus, Base ref, Base alt) const;
  std::optional<size_t> find(std::string_view gene) const;
  // The REF that a table keyed by allele has at a position.
  std::optional<Base> ref_at(Locus locus) const;

 private:
  struct Entry {
    uint64_t key;
    size_t row;  // of `codes_`
  };
  struct KeyColumns;

  KeyColumns find_key_columns(const TableLayout& layout, std::optional<JoinKey> key, Assembly preferred);
  std::optional<uint64_t> read_key(const TableReader& table, const KeyColumns& columns);
  void merge_repeats();
  size_t first_from(uint64_t key) const;
  std::optional<size_t> find_key(uint64_t key) const;

  std::string name_;
  uint32_t checksum_ = 0;
  JoinKey key_ = JoinKey::allele;
  std::optional<Assembly> assembly_;
  std::vector<Column> columns_;
  std::vector<Entry> entries_;                       // sorted
  std::vector<Code> codes_;                          // [rows, columns]
  std::unordered_map<std::string, uint64_t> genes_;  // from the name in lower case to its key
  Tally skipped_;
};

}  // namespace metarnn
