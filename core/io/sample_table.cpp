#include "core/io/sample_table.h"

#include <algorithm>
#include <unordered_set>

#include "core/error.h"
#include "core/io/table_reader.h"
#include "core/text.h"

namespace metarnn {
namespace {

const std::initializer_list<std::string_view> kSampleNames{"sample",     "sample_id", "sample id", "isolate",
                                                           "isolate_id", "strain",    "iid",       "id"};

// The samples' names, of which none may be empty or repeated.
class SampleNames {
 public:
  explicit SampleNames(const TableReader& table) : table_(table), column_(sample_column(table.layout())) {}

  size_t column() const { return column_; }
  const std::string& of_row() {
    const auto [name, is_new] = seen_.emplace(table_.cell(column_));
    if (name->empty()) table_.reject_cell(column_, "a sample's name");
    if (!is_new) reject("{}: sample {} has a second row. Keep one", table_.where(), quote(*name));
    return *name;
  }

 private:
  const TableReader& table_;
  size_t column_;
  std::unordered_set<std::string> seen_;
};

TraitLabel read_label(const TableReader& table, size_t column, const LabelWords& words) {
  const std::string_view cell = table.cell(column);
  const auto among = [&](const std::vector<std::string>& listed) {
    return std::ranges::any_of(listed,
                               [&](const std::string& word) { return equals_ignoring_case(cell, word); });
  };
  if (among(words.positive)) return TraitLabel::positive;
  if (among(words.negative)) return TraitLabel::negative;
  // To some a dash means negative, and to others unknown.
  if (is_missing(cell) && cell != "-") return TraitLabel::unknown;
  const std::string word = to_lower(cell);
  const auto number = table.layout().number(cell);
  if (number == 1 || word == "true" || word == "yes" || word == "case") return TraitLabel::positive;
  if (number == 0 || word == "false" || word == "no" || word == "control") return TraitLabel::negative;
  table.reject_cell(column,
                    "1, 0, NA or a word that the config lists under labels. If the column is no trait, list "
                    "those that are under traits");
}

}  // namespace

TableOptions sample_table_options() {
  return {.header_hints = {kSampleNames.begin(), kSampleNames.end()}};
}

size_t sample_column(const TableLayout& layout) {
  return layout.find(kSampleNames).value_or(0);
}

TraitTable read_trait_table(const Path& path, const std::vector<std::string>& traits, AbsentTrait absent,
                            const LabelWords& words, Provenance& provenance) {
  TableReader table(path, sample_table_options());
  const TableLayout& layout = table.layout();
  SampleNames names(table);
  TraitTable result{layout.file(), traits};
  for (size_t column = 0; traits.empty() && column < layout.columns(); ++column) {
    if (column != names.column() && !layout.header()[column].empty())
      result.traits.push_back(layout.header()[column]);
  }
  if (result.traits.empty())
    reject("{}: has no column for a trait, beside the samples' names", layout.file());
  std::vector<std::optional<size_t>> columns;
  columns.reserve(result.traits.size());
  for (const std::string& trait : result.traits) {
    columns.push_back(absent == AbsentTrait::refuse ? layout.require({trait}) : layout.find({trait}));
  }
  if (std::ranges::none_of(columns, [](const auto& column) { return column.has_value(); })) {
    reject("{}: has a column for none of the traits {}", layout.file(), join(result.traits, ", "));
  }

  while (table.next()) {
    result.samples.push_back(names.of_row());
    std::vector<TraitLabel>& row = result.labels.emplace_back();
    for (const auto& column : columns)
      row.push_back(column ? read_label(table, *column, words) : TraitLabel::unknown);
  }
  provenance.add_input(path, table.lines().bytes().checksum());
  return result;
}

std::unordered_map<std::string, std::string> read_strata(const Path& path, const std::string& column) {
  TableReader table(path, sample_table_options());
  SampleNames names(table);
  const size_t stratum = table.layout().require({column});
  std::unordered_map<std::string, std::string> strata;
  while (table.next()) {
    const std::string& name = names.of_row();
    if (!is_missing(table.cell(stratum))) strata.emplace(name, table.cell(stratum));
  }
  return strata;
}

}  // namespace metarnn
