#include "core/io/association_table.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "core/cohort/genotypes.h"
#include "core/error.h"
#include "core/io/table_reader.h"
#include "core/text.h"

namespace metarnn {
namespace {

// Gives the table the file's tests if it has none yet, and returns their columns.
std::vector<size_t> bind_tests(const TableLayout& layout, AssociationTable& table) {
  if (table.tests.empty()) {
    for (const char* name : {"PVAL", "PVAL_NORMAL", "E.pval", "O.pval", "B.pval", "S.pval"}) {
      if (layout.find({name})) table.tests.push_back({name});
    }
    if (table.tests.empty())
      reject("{}: has no p-values of assoc score, assoc wald or assoc sets", layout.file());
    table.of_sets = !table.tests.front().column.starts_with("PVAL");
  }
  std::vector<size_t> columns;
  columns.reserve(table.tests.size());
  for (const AssociationTable::Test& test : table.tests) columns.push_back(layout.require({test.column}));
  return columns;
}

void append_file(const Path& path, AssociationTable& table) {
  TableReader file(path, {.header_hints = {"SNP", "n.variants"}});
  const TableLayout& layout = file.layout();
  const std::vector<size_t> columns = bind_tests(layout, table);
  const size_t name = layout.require({table.of_sets ? "group" : "SNP"});
  const size_t contig = table.of_sets ? 0 : layout.require({"CHR"});
  const size_t position = table.of_sets ? 0 : layout.require({"POS"});
  while (file.next()) {
    AssociationTable::Row& row = table.rows.emplace_back();
    row.name = file.cell(name);
    if (!table.of_sets) {
      const auto parsed = parse_site_position(file.cell(position));
      if (!parsed) file.reject_cell(position, "a position");
      row.contig = file.cell(contig);
      row.position = *parsed;
    }
    for (size_t i = 0; i < columns.size(); ++i) {
      const double p = file.number(columns[i]).value_or(NAN);
      if (p < 0 || p > 1) file.reject_cell(columns[i], "a p-value");
      table.tests[i].p_values.push_back(p);
    }
  }
}

}  // namespace

AssociationTable read_associations(std::span<const Path> paths) {
  AssociationTable table;
  // Two traits' tables would pass for one study of twice the tests, so no two files may start alike.
  std::set<std::tuple<std::string, std::string, Position>> first_rows;
  for (const Path& path : paths) {
    const size_t first = table.rows.size();
    append_file(path, table);
    if (first == table.rows.size()) continue;
    const AssociationTable::Row& row = table.rows[first];
    if (!first_rows.emplace(row.name, row.contig, row.position).second) {
      reject("{}: starts with {}, as an earlier file does. Make a report for each trait", path.string(),
             quote(row.name));
    }
  }
  const auto has_values = [](const AssociationTable::Test& test) {
    return !std::ranges::all_of(test.p_values, [](double p) { return std::isnan(p); });
  };
  if (!std::ranges::all_of(table.tests, has_values))
    reject("{}: has no p-value to plot", paths.front().string());
  return table;
}

}  // namespace metarnn
