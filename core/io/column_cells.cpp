#include "core/io/column_cells.h"

#include <fast_float/fast_float.h>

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
    : column_(std::move(column)), layout_(&layout), has_decimal_point_(layout.number("0.5").has_value()) {
  for (const std::string& source : column_.sources)
    sources_.push_back(static_cast<uint32_t>(layout.require({source})));
}

[[gnu::noinline]] Code ColumnCells::encode_entry(std::string_view entry, uint32_t source,
                                                 uint64_t line) const {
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

// Calls visit(code) for each entry of a list. Most of ingest's time outside inflating is spent here, so an
// entry that repeats the one before is not parsed again, and a plain number is parsed without first finding
// its end.
template <typename Visit>
void ColumnCells::for_each_code(std::string_view list, uint32_t source, uint64_t line, Visit visit) const {
  const auto is_entry = [&](size_t size) { return size == list.size() || list[size] == ';'; };
  std::string_view previous;
  Code previous_code = kMissingCode;
  while (!list.empty()) {
    size_t size = 1;
    if (list[0] == '.' && is_entry(size)) {
      visit(kMissingCode);
    } else if (size = previous.size(); list.starts_with(previous) && is_entry(size)) {
      visit(previous_code);
    } else {
      double value = 0;
      const auto parsed = fast_float::from_chars(list.data(), list.data() + list.size(), value);
      size = parsed.ptr - list.data();
      if (parsed.ec == std::errc() && is_entry(size) && has_decimal_point_ && value >= column_.low &&
          value <= column_.high) {
        previous_code = column_.encode(value);
      } else {
        size = std::min(list.find(';'), list.size());
        previous_code = encode_entry(list.substr(0, size), source, line);
      }
      previous = list.substr(0, size);
      visit(previous_code);
    }
    list.remove_prefix(std::min(size + 1, list.size()));
  }
}

[[gnu::flatten]] Code ColumnCells::encode(std::span<const std::string_view> cells, uint64_t line) const {
  Code worst = column_.is_frequency ? 0 : kMissingCode;
  for (const uint32_t source : sources_) {
    for_each_code(cells[source], source, line, [&](Code code) {
      worst = is_more_damaging(code, worst, column_.low_is_damaging) ? code : worst;
    });
  }
  return worst;
}

[[gnu::flatten]] void ColumnCells::encode_each(std::span<const std::string_view> cells, uint64_t line,
                                               std::span<Code> codes) const {
  const std::string_view list = cells[sources_[0]];
  const auto separators = static_cast<size_t>(std::count(list.begin(), list.end(), ';'));
  const bool one_each = separators + 1 == codes.size() || (separators == codes.size() && list.ends_with(';'));
  if (sources_.size() > 1 || !one_each || codes.size() == 1) {
    std::fill(codes.begin(), codes.end(), encode(cells, line));
    return;
  }
  const Code absent = column_.is_frequency ? 0 : kMissingCode;
  codes.back() = absent;  // the list may end in an empty entry
  size_t next = 0;
  for_each_code(list, sources_[0], line,
                [&](Code code) { codes[next++] = code == kMissingCode ? absent : code; });
}

}  // namespace metarnn
