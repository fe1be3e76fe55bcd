// Tables as people save them: separated by tabs, commas, semicolons or spaces, plain or gzipped, with quotes,
// decimal commas, any letter case in the header, title lines above it and blank rows below it.
// Every reader of delimited text goes through here.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/line_reader.h"

namespace metarnn {

inline constexpr size_t kMostTableColumns = 500'000;

// An empty cell, or one of `.`, `-`, `NA`, `N/A`, `#N/A`, `NaN` and `null` in any case.
bool is_missing(std::string_view cell);

// What the top of the file shows. Immutable, so threads share it.
class TableLayout {
 public:
  const std::string& file() const { return file_; }
  // Trimmed and unquoted, and without a leading `#`. Without a header, "column 1" and so on.
  const std::vector<std::string>& header() const { return header_; }
  size_t columns() const { return header_.size(); }

  // The column of the first of these names that the header has, ignoring case. A repeated name is an error.
  std::optional<size_t> find(std::initializer_list<std::string_view> names) const;
  size_t require(std::initializer_list<std::string_view> names) const;

  // A cell, or an entry of a list in one, as a number, with the file's decimal mark.
  std::optional<double> number(std::string_view text) const;
  // "FILE, line N"
  std::string where(uint64_t line) const;
  // Throws "FILE, line N: COLUMN is 'cell', which is not `expected`".
  [[noreturn]] void reject_cell(uint64_t line, size_t column, std::string_view cell,
                                std::string_view expected) const;

 private:
  friend class TableReader;
  friend class RowSplitter;

  std::string file_;
  std::vector<std::string> header_;
  char separator_ = '\t';  // a space stands for any run of spaces and tabs
  bool decimal_comma_ = false;
};

// Splits lines into the cells of chosen columns. One for each thread.
class RowSplitter {
 public:
  // `columns` is strictly ascending.
  RowSplitter(const TableLayout& layout, std::vector<uint32_t> columns);

  // The chosen cells, trimmed and unquoted, valid until the next call; none for a blank row, a `##` comment
  // or a repeat of the header. A row with too few or too many cells is an error.
  std::span<const std::string_view> split(std::string_view line, uint64_t line_number);

 private:
  const TableLayout* layout_;
  std::vector<uint32_t> columns_;
  std::vector<std::string_view> cells_;
  std::vector<std::string_view> all_cells_;
  std::string unquoted_;
};

struct TableOptions {
  // The header is the first line that has one of these names. With none given, or none found, it is the first
  // line that is as wide as the rows below it.
  std::vector<std::string> header_hints;
  bool has_header = true;
};

class TableReader {
 public:
  explicit TableReader(const Path& path, const TableOptions& options = {});
  explicit TableReader(LineReader lines, const TableOptions& options = {});
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;

  const TableLayout& layout() const { return layout_; }
  // For parsing in parallel: take chunks from here and give each thread a RowSplitter.
  LineReader& lines() { return lines_; }

  // Moves to the next row. False at the end of the file.
  bool next();
  std::string_view cell(size_t column) const { return cells_[column]; }
  std::span<const std::string_view> cells() const { return cells_; }
  // Nothing if the cell is missing, and an error if it is neither that nor a number.
  std::optional<double> number(size_t column) const;
  std::string where() const { return layout_.where(lines_.line_number()); }
  [[noreturn]] void reject_cell(size_t column, std::string_view expected) const;

 private:
  LineReader lines_;
  TableLayout layout_;
  std::optional<RowSplitter> splitter_;
  std::span<const std::string_view> cells_;
};

}  // namespace metarnn
