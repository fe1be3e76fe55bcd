#include "core/io/keyed_table.h"

#include <algorithm>

#include "core/error.h"
#include "core/io/column_cells.h"
#include "core/io/variant_columns.h"
#include "core/text.h"

namespace metarnn {
namespace {

// A key is the chromosome, the position, and two bits each for REF and ALT.
constexpr int kAlleleBits = 4;

uint64_t key_of(Locus locus, Base ref = {}, Base alt = {}) {
  const uint64_t place =
      uint64_t{index(locus.contig)} << 32 | static_cast<uint32_t>(locus.position.one_based());
  return place << kAlleleBits | static_cast<uint64_t>(ref) << 2 | static_cast<uint64_t>(alt);
}

}  // namespace

struct KeyedTable::KeyColumns {
  LocusColumns locus;
  size_t ref = 0;
  size_t alt = 0;
  size_t gene = 0;
};

KeyedTable::KeyedTable(const Path& path, std::vector<Column> columns, std::optional<JoinKey> key,
                       Assembly preferred)
    : columns_(std::move(columns)) {
  TableReader table(path, {columns_.at(0).sources});
  name_ = table.layout().file();
  const KeyColumns key_columns = find_key_columns(table.layout(), key, preferred);
  std::vector<ColumnCells> cells;
  cells.reserve(columns_.size());
  for (const Column& column : columns_) cells.emplace_back(column, table.layout());
  while (table.next()) {
    const std::optional<uint64_t> row_key = read_key(table, key_columns);
    if (!row_key) continue;
    entries_.push_back({*row_key, entries_.size()});
    for (const ColumnCells& column : cells)
      codes_.push_back(column.encode(table.cells(), table.lines().line_number()));
  }
  checksum_ = table.lines().bytes().checksum();
  const size_t rows = entries();
  merge_repeats();
  // The table may have a finer key under a heading that we do not know.
  if (!key && key_ != JoinKey::allele && entries() < rows) {
    reject(
        "{0}: has several rows for one {1}. To join by allele, name its columns chr, pos, ref and alt. To "
        "take "
        "the most damaging row of each {1}, give --by {1}",
        name_, key_ == JoinKey::gene ? "gene" : "position");
  }
}

KeyedTable::KeyColumns KeyedTable::find_key_columns(const TableLayout& layout, std::optional<JoinKey> key,
                                                    Assembly preferred) {
  if (key) {
    key_ = *key;
  } else if (!find_locus_columns(layout, preferred)) {
    key_ = JoinKey::gene;
  } else if (!find_alt_column(layout)) {
    key_ = JoinKey::position;
  }
  KeyColumns columns;
  if (key_ == JoinKey::gene) {
    columns.gene = layout.require({"gene", "genename", "gene_symbol", "GeneSymbol", "symbol"});
    return columns;
  }
  columns.locus = require_locus_columns(layout, preferred);
  assembly_ = columns.locus.assembly;
  if (key_ == JoinKey::allele) {
    columns.ref = require_ref_column(layout);
    columns.alt = require_alt_column(layout);
  } else if (equals_ignoring_case(layout.header()[columns.locus.position], "start")) {
    reject(
        "{}: 'start' may count from 0 or from 1, and there is no REF to tell by. Give 1-based positions in a "
        "column named pos, or join --by gene",
        name_);
  }
  return columns;
}

std::optional<uint64_t> KeyedTable::read_key(const TableReader& table, const KeyColumns& columns) {
  if (key_ == JoinKey::gene) {
    const std::string_view gene = table.cell(columns.gene);
    if (!is_missing(gene)) return genes_.try_emplace(to_lower(gene), genes_.size()).first->second;
    skipped_.add("table rows skipped: no gene");
    return {};
  }
  const std::optional<Locus> locus = read_locus(table, columns.locus);
  if (!locus) {
    skipped_.add("table rows skipped: no position on a primary chromosome");
    return {};
  }
  if (key_ == JoinKey::position) return key_of(*locus);
  const auto ref = parse_base(read_allele(table, columns.ref));
  const auto alt = parse_base(read_allele(table, columns.alt));
  if (ref && alt && ref != alt) return key_of(*locus, *ref, *alt);
  skipped_.add("table rows skipped: not a single-base change");
  return {};
}

void KeyedTable::merge_repeats() {
  std::ranges::sort(entries_, {}, &Entry::key);
  const size_t width = columns_.size();
  size_t kept = 0;
  for (const Entry entry : entries_) {
    if (kept == 0 || entries_[kept - 1].key != entry.key) {
      entries_[kept++] = entry;
      continue;
    }
    for (size_t i = 0; i < width; ++i) {
      Code& worst = codes_[entries_[kept - 1].row * width + i];
      const Code code = codes_[entry.row * width + i];
      if (is_more_damaging(code, worst, columns_[i].low_is_damaging)) worst = code;
    }
  }
  skipped_.add_if_any("table rows merged with another of the same key", entries_.size() - kept);
  entries_.resize(kept);
}

size_t KeyedTable::first_from(uint64_t key) const {
  return std::ranges::lower_bound(entries_, key, {}, &Entry::key) - entries_.begin();
}

std::optional<size_t> KeyedTable::find_key(uint64_t key) const {
  const size_t entry = first_from(key);
  return entry < entries() && entries_[entry].key == key ? std::optional(entry) : std::nullopt;
}

std::optional<size_t> KeyedTable::find(Locus locus, Base ref, Base alt) const {
  return find_key(key_ == JoinKey::allele ? key_of(locus, ref, alt) : key_of(locus));
}

std::optional<size_t> KeyedTable::find(std::string_view gene) const {
  const auto found = genes_.find(to_lower(gene));
  return found == genes_.end() ? std::nullopt : find_key(found->second);
}

std::optional<Base> KeyedTable::ref_at(Locus locus) const {
  const size_t entry = first_from(key_of(locus));
  if (entry == entries() || entries_[entry].key >> kAlleleBits != key_of(locus) >> kAlleleBits) return {};
  return static_cast<Base>(entries_[entry].key >> 2 & 3);
}

}  // namespace metarnn
