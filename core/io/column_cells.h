// From the cells of a source table to the codes of one store column.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/features/column.h"
#include "core/io/table_reader.h"

namespace metarnn {

// The source columns that `columns` need and the table lacks.
std::vector<std::string> absent_sources(std::span<const Column> columns, const TableLayout& layout);

// A cell may hold a `;` list. An entry that is not a number, or is outside the column's range, is an error.
// `cells` is a row by table column, in which at least this column's sources are filled in.
class ColumnCells {
 public:
  ColumnCells(Column column, const TableLayout& layout);

  // The table's columns that it reads.
  std::span<const uint32_t> sources() const { return sources_; }

  // The most damaging entry of all its cells.
  Code encode(std::span<const std::string_view> cells, uint64_t line) const;
  // A code for each transcript, where the cell lists one for each; otherwise all get the most damaging.
  void encode_each(std::span<const std::string_view> cells, uint64_t line, std::span<Code> codes) const;

 private:
  template <typename Visit>
  void for_each_code(std::string_view list, uint32_t source, uint64_t line, Visit visit) const;
  Code encode_entry(std::string_view entry, uint32_t source, uint64_t line) const;

  Column column_;
  const TableLayout* layout_;
  bool has_decimal_point_;
  std::vector<uint32_t> sources_;
};

}  // namespace metarnn
