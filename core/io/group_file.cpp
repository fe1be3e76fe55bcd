#include "core/io/group_file.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/io/table_reader.h"
#include "core/io/text_writer.h"

namespace metarnn {
namespace {

enum Column : uint8_t { kSet, kContig, kPosition, kRef, kAlt, kWeight };

constexpr double kLargestWeight = 1e30;

}  // namespace

std::vector<GroupRow> read_groups(const Path& path) {
  TableReader table(path, {.has_header = false});
  const TableLayout& layout = table.layout();
  std::vector<GroupRow> rows;
  while (table.next()) {
    std::span<const std::string_view> cells = table.cells();
    while (cells.size() > kWeight + 1 && cells.back().empty()) cells = cells.first(cells.size() - 1);
    if (cells.size() != kWeight && cells.size() != kWeight + 1) {
      reject("{}: has {} cells, but needs set, chromosome, position, REF, ALT and weight, in that order",
             table.where(), cells.size());
    }
    const auto position = parse_position(table.cell(kPosition));
    if (!position) {
      const auto is_number = [&](std::string_view cell) { return layout.number(cell).has_value(); };
      if (rows.empty() && std::ranges::none_of(table.cells(), is_number)) continue;  // a header
      table.reject_cell(kPosition, "a position");
    }
    const auto weight = layout.columns() > kWeight ? table.number(kWeight) : 1;
    if (!weight || std::abs(*weight) > kLargestWeight) table.reject_cell(kWeight, "a weight");
    if (table.cell(kSet).empty()) table.reject_cell(kSet, "the name of a set");
    rows.push_back({std::string(table.cell(kSet)), std::string(table.cell(kContig)), *position,
                    std::string(table.cell(kRef)), std::string(table.cell(kAlt)), *weight});
  }
  if (rows.empty()) reject("{}: has no variants", layout.file());
  return rows;
}

std::string group_line(const GroupRow& row) {
  return fmt::format("{}\t{}\t{}\t{}\t{}\t{:g}\n", text_cell(row.set), text_cell(row.contig),
                     row.position.one_based(), text_cell(row.ref), text_cell(row.alt), row.weight);
}

}  // namespace metarnn
