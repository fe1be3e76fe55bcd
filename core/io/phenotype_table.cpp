#include "core/io/phenotype_table.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_map>

#include "core/error.h"
#include "core/io/table_reader.h"
#include "core/text.h"

namespace metarnn {
namespace {

// More than this is an id or a measurement that was taken for a category.
constexpr size_t kMostCategories = 500;

double read_outcome(const TableReader& table, size_t column, Family family) {
  if (family == Family::binomial) {
    const std::string word = to_lower(table.cell(column));
    if (word == "true" || word == "yes" || word == "case") return 1;
    if (word == "false" || word == "no" || word == "control") return 0;
    const auto value = table.layout().number(word);
    if (value != 0 && value != 1)
      table.reject_cell(column, "0 (control) or 1 (case). Recode 1/2 and -9 as 0/1 and NA");
    return *value;
  }
  const double value = *table.number(column);
  if (family == Family::poisson && (value < 0 || value != std::floor(value)))
    table.reject_cell(column, "a count");
  return value;
}

// A covariate's cells, until all are seen and its type is known.
struct CovariateCells {
  size_t column;
  bool categorical;
  std::vector<std::string> cells;
  std::string first_word;  // where the first cell that is no number is, and what it holds
  bool has_number = false;

  void add(const TableReader& table) {
    const std::string& cell = cells.emplace_back(table.cell(column));
    if (table.layout().number(cell)) {
      has_number = true;
    } else if (first_word.empty()) {
      first_word = fmt::format("{}: {} is {}", table.where(), table.layout().header()[column], quote(cell));
    }
  }

  void add_terms(const TableLayout& layout, std::span<const size_t> order, std::vector<Term>& terms) const {
    const std::string& name = layout.header()[column];
    if (!categorical && first_word.empty()) {
      Term& term = terms.emplace_back(Term{name});
      for (const size_t row : order) term.values.push_back(*layout.number(cells[row]));
      return;
    }
    const auto looks_numeric = [](const std::string& cell) {
      return cell.find_first_not_of("0123456789+-.,%$ ") == std::string::npos;
    };
    if (!categorical && (has_number || std::ranges::all_of(cells, looks_numeric))) {
      reject("{}, which is not a number. Correct it, or name the column in --categorical", first_word);
    }
    // `Male` and `male` are one category, as are `1` and `1.0`.
    const auto category = [&](const std::string& cell) {
      const auto number = layout.number(cell);
      return number ? fmt::format("{}", *number) : to_lower(cell);
    };
    std::map<std::string, std::vector<size_t>> members;
    for (size_t i = 0; i < order.size(); ++i) members[category(cells[order[i]])].push_back(i);
    if (members.size() > kMostCategories) {
      reject("{}: {} has {} categories, and the limit is {}", layout.file(), name, members.size(),
             kMostCategories);
    }
    if (members.size() > 1) members.erase(members.begin());
    for (const auto& [key, rows] : members) {
      Term& term =
          terms.emplace_back(Term{name + cells[order[rows.front()]], std::vector<double>(order.size())});
      for (const size_t row : rows) term.values[row] = 1;
    }
  }
};

// PLINK's -9 and its like are real values only where others lie near them.
void reject_missing_codes(const TableLayout& layout, const Term& term) {
  for (const double code : {-9, -99, -999, -9999}) {
    const auto is_near = [&](double value) { return value != code && std::abs(value / code - 1) < 0.25; };
    if (std::ranges::count(term.values, code) == 0 || std::ranges::any_of(term.values, is_near)) continue;
    reject(
        "{}: {} has {} and nothing near it, which looks like a code for a missing value. Write NA instead. "
        "If the value is real, add a constant to the column, which changes no test",
        layout.file(), term.name, code);
  }
}

std::vector<CovariateCells> find_covariates(const TableLayout& layout, const PhenotypeColumns& columns) {
  std::vector<CovariateCells> covariates;
  const auto add = [&](const std::string& name) -> CovariateCells& {
    const size_t column = layout.require({name});
    const auto known = std::ranges::find(covariates, column, &CovariateCells::column);
    return known != covariates.end() ? *known : covariates.emplace_back(CovariateCells{column, false});
  };
  for (const std::string& name : columns.covariates) add(std::string(trim(name)));
  for (const std::string& name : columns.categorical) add(std::string(trim(name))).categorical = true;
  return covariates;
}

}  // namespace

Cohort read_phenotypes(const Path& path, const PhenotypeColumns& columns, Provenance& provenance,
                       Tally& counts) {
  TableReader table(path, {.header_hints = {columns.id, columns.outcome}});
  const TableLayout& layout = table.layout();
  const size_t id = layout.require({columns.id});
  const size_t outcome = layout.require({columns.outcome});
  const bool has_offset = !columns.offset.empty();
  const size_t offset = has_offset ? layout.require({columns.offset}) : outcome;
  std::vector<CovariateCells> covariates = find_covariates(layout, columns);
  std::vector<size_t> needed{id, outcome, offset};
  for (const CovariateCells& covariate : covariates) needed.push_back(covariate.column);

  Cohort cohort;
  Observations rows;  // in the file's order
  std::unordered_map<std::string, uint32_t> people;
  while (table.next()) {
    const auto lacking =
        std::ranges::find_if(needed, [&](size_t column) { return is_missing(table.cell(column)); });
    if (lacking != needed.end()) {
      counts.add(fmt::format("rows left out: no value for {}", quote(layout.header()[*lacking])));
      continue;
    }
    if (equals_ignoring_case(table.cell(id), "total")) {
      counts.add("rows left out: a spreadsheet's total");
      continue;
    }
    const auto [person, is_new] = people.emplace(table.cell(id), cohort.ids.size());
    if (is_new) cohort.ids.push_back(person->first);
    rows.person.push_back(person->second);
    rows.outcome.values.push_back(read_outcome(table, outcome, columns.family));
    rows.offset.push_back(has_offset ? *table.number(offset) : 0);
    for (CovariateCells& covariate : covariates) covariate.add(table);
  }
  if (cohort.ids.empty()) reject("{}: has no row with an id, the outcome and every covariate", layout.file());
  provenance.add_input(path, table.lines().bytes().checksum());

  std::vector<size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t row) { return std::pair(rows.person[row], row); });
  Observations& sorted = cohort.observations;
  sorted.family = columns.family;
  sorted.outcome.name = layout.header()[outcome];
  for (const size_t row : order) {
    sorted.person.push_back(rows.person[row]);
    sorted.outcome.values.push_back(rows.outcome.values[row]);
    sorted.offset.push_back(rows.offset[row]);
  }
  for (const CovariateCells& covariate : covariates) covariate.add_terms(layout, order, sorted.covariates);
  reject_missing_codes(layout, sorted.outcome);
  for (const Term& covariate : sorted.covariates) reject_missing_codes(layout, covariate);
  return cohort;
}

}  // namespace metarnn
