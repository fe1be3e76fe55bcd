#include "core/io/column_cells.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace metarnn {

std::vector<std::string> absent_sources(std::span<const Column> columns, const TableLayout& layout) {
  std::vector<std::string> absent;
  for (const Column& column : columns) {
    for (const std::string& source : column.sources) {
      if (!layout.find({source})) absent.push_back(source);
    }
  }
  return absent;
}

ColumnCells::ColumnCells(Column column, const TableLayout& layout)
    : column_(std::move(column)), layout_(&layout) {
  for (const std::string& source : column_.sources)
    sources_.push_back(static_cast<uint32_t>(layout.require({source})));
}

Code ColumnCells::encode_entry(std::string_view entry, uint32_t source, uint64_t line) const {
  auto value = layout_->number(entry);
  if (!value) {
    entry = trim(entry);
    if (is_missing(entry)) return kMissingCode;
    value = layout_->number(entry);
    if (!value) layout_->reject_cell(line, source, entry, "a number");
  }
  if (*value < column_.low || *value > column_.high) {
    layout_->reject_cell(
        line, source, entry,
        column_.is_frequency
            ? "a frequency from 0 to 1"
            : fmt::format("within its range of {} to {}. Widen the range in the feature file", column_.low,
                          column_.high));
  }
  return column_.encode(*value);
}

Code ColumnCells::encode(std::span<const std::string_view> cells, uint64_t line) const {
  Code worst = column_.is_frequency ? 0 : kMissingCode;
  for (const uint32_t source : sources_) {
    std::string_view previous = ".";
    for (std::string_view rest = cells[source]; !rest.empty();) {
      const std::string_view entry = take_until(rest, ';');
      if (entry == "." || entry == previous) continue;
      previous = entry;
      const Code code = encode_entry(entry, source, line);
      if (is_more_damaging(code, worst, column_.low_is_damaging)) worst = code;
    }
  }
  return worst;
}

void ColumnCells::encode_each(std::span<const std::string_view> cells, uint64_t line,
                              std::span<Code> codes) const {
  std::string_view rest = cells[sources_[0]];
  const auto separators = static_cast<size_t>(std::count(rest.begin(), rest.end(), ';'));
  const bool one_each = separators + 1 == codes.size() || (separators == codes.size() && rest.ends_with(';'));
  if (sources_.size() > 1 || !one_each || codes.size() == 1) {
    std::fill(codes.begin(), codes.end(), encode(cells, line));
    return;
  }
  const Code absent = column_.is_frequency ? 0 : kMissingCode;
  std::string_view previous = ".";
  Code previous_code = kMissingCode;
  for (Code& code : codes) {
    if (const std::string_view entry = take_until(rest, ';'); entry != previous) {
      previous = entry;
      previous_code = encode_entry(entry, sources_[0], line);
    }
    code = previous_code == kMissingCode ? absent : previous_code;
  }
}

}  // namespace metarnn
