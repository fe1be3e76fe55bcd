#include "assoc/association_report.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "assoc/numerics.h"
#include "core/cohort/genotypes.h"
#include "core/error.h"
#include "core/text.h"
#include "eval/report.h"

namespace metarnn::assoc {
namespace {

using Test = AssociationTable::Test;

constexpr size_t kRowsListed = 25;
constexpr size_t kMostLabels = 8;

double height(double p) {
  return -std::log10(std::max(p, 1e-308));
}

std::string title_of(const Test& test) {
  const std::map<std::string_view, std::string_view> titles{
      {"PVAL", "Single variants"}, {"PVAL_NORMAL", "Single variants, normal approximation"},
      {"B.pval", "Burden"},        {"S.pval", "SKAT"},
      {"O.pval", "SKAT-O"},        {"E.pval", "Hybrid test E"}};
  return std::string(titles.at(test.column));
}

// The rows that have a p-value, the smallest first.
std::vector<size_t> ranked_rows(std::span<const double> p_values) {
  std::vector<size_t> rows(p_values.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::erase_if(rows, [&](size_t row) { return std::isnan(p_values[row]); });
  std::ranges::sort(rows, {}, [&](size_t row) { return std::pair(p_values[row], row); });
  return rows;
}

void place_sets(AssociationTable& table, std::span<const GroupRow> groups) {
  std::unordered_map<std::string_view, const GroupRow*> first;
  for (const GroupRow& row : groups) first.emplace(row.set, &row);
  for (size_t i = 0; i < table.rows.size(); ++i) {
    AssociationTable::Row& row = table.rows[i];
    row.position = Position::from_zero_based(static_cast<int64_t>(i));
    if (groups.empty()) continue;
    const auto found = first.find(row.name);
    if (found == first.end())
      reject("the set {} is not in the group file. Give the one that was tested", quote(row.name));
    row.contig = found->second->contig;
    row.position = found->second->position;
  }
}

// Chromosomes side by side, each as wide as its rows reach.
struct GenomeAxis {
  Axis axis;
  std::vector<double> x;      // of each row
  std::vector<size_t> shade;  // 0 or 1, by chromosome in turn

  explicit GenomeAxis(const AssociationTable& table) : x(table.rows.size()), shade(table.rows.size()) {
    std::map<std::pair<size_t, std::string>, std::vector<size_t>> contigs;
    for (size_t i = 0; i < table.rows.size(); ++i) {
      std::string key = contig_key(table.rows[i].contig);
      const auto known = parse_contig(key);
      contigs[{known ? index(*known) : kContigCount, std::move(key)}].push_back(i);
    }
    double start = 0;
    for (const auto& [contig, rows] : contigs) {
      const auto at = [&](size_t row) { return table.rows[row].position.one_based(); };
      const auto [first, last] = std::ranges::minmax(rows, {}, at);
      const double width = 1.04 * (at(last) - at(first) + 1);
      for (const size_t row : rows) {
        x[row] = start + (width - (at(last) - at(first))) / 2 + at(row) - at(first);
        shade[row] = axis.ticks.size() % 2;
      }
      axis.ticks.push_back({start + width / 2, contig.second});
      start += width;
    }
    axis.label = table.rows.front().contig.empty() ? "Sets, in the table's order" : "Chromosome";
    axis.low = 0;
    axis.high = start;
  }
};

std::string label_of(const AssociationTable::Row& row) {
  return row.name != "." ? row.name : fmt::format("{}:{}", row.contig, row.position.one_based());
}

Plot manhattan_plot(const AssociationTable& table, const GenomeAxis& genome, const Test& test) {
  const std::vector<size_t> ranked = ranked_rows(test.p_values);
  const double threshold = 0.05 / static_cast<double>(ranked.size());
  Plot plot{title_of(test),
            fmt::format("The line is Bonferroni's threshold at 5%: {}.", p_value_text(threshold)),
            genome.axis,
            {"−log10 p", 0}};
  plot.wide = true;
  plot.series = {{"", {}, Mark::points, 0},
                 {"", {}, Mark::points, 2},
                 {"", {{0, height(threshold)}, {*genome.axis.high, height(threshold)}}, Mark::guide}};
  for (const size_t row : ranked) {
    const Point point{genome.x[row], height(test.p_values[row])};
    plot.series[genome.shade[row]].points.push_back(point);
    if (test.p_values[row] < threshold && plot.labels.size() < kMostLabels) {
      plot.labels.push_back({point, label_of(table.rows[row])});
    }
  }
  return plot;
}

Plot qq_plot(const Test& test) {
  const std::vector<size_t> ranked = ranked_rows(test.p_values);
  const auto count = static_cast<double>(ranked.size());
  Series observed{"", {}, Mark::points, 0};
  for (size_t i = 0; i < ranked.size(); ++i) {
    observed.points.push_back(
        {height(static_cast<double>(i + 1) / (count + 1)), height(test.p_values[ranked[i]])});
  }
  // The k-th smallest of n uniform values is beta-distributed.
  Series band{"", {}, Mark::band};
  for (const double tail : {0.025, 0.975}) {
    std::vector<Point> edge;
    for (size_t rank = 1; rank <= ranked.size();
         rank += std::max<size_t>(1, std::min(rank, ranked.size() - rank) / 8)) {
      const auto k = static_cast<double>(rank);
      edge.push_back({height(k / (count + 1)), height(beta_quantile(tail, k, count + 1 - k))});
    }
    if (!band.points.empty()) std::ranges::reverse(edge);
    band.points.insert(band.points.end(), edge.begin(), edge.end());
  }
  const double end = observed.points.front().x;
  return {title_of(test),
          fmt::format("Inflation factor {}. The band holds 95% of independent null p-values at each rank.",
                      decimal_text(inflation_factor(test.p_values))),
          {"Expected −log10 p", 0},
          {"Observed −log10 p", 0},
          {std::move(band), {"", {{0, 0}, {end, end}}, Mark::guide}, std::move(observed)}};
}

ReportTable strongest(const AssociationTable& table) {
  const bool placed = !table.rows.front().contig.empty();
  ReportTable listed{"", "By " + table.tests.front().column + ".", {table.of_sets ? "Set" : "Variant"}};
  if (placed) listed.header.emplace_back("Place");
  listed.text_columns = listed.header.size();
  for (const Test& test : table.tests) listed.header.push_back(test.column);
  for (const size_t row : ranked_rows(table.tests.front().p_values)) {
    const auto& [name, contig, position] = table.rows[row];
    std::vector<std::string>& cells = listed.rows.emplace_back(1, name);
    if (placed) cells.push_back(fmt::format("{}:{}", contig, position.one_based()));
    for (const Test& test : table.tests) cells.push_back(p_value_text(test.p_values[row]));
    if (listed.rows.size() == kRowsListed) break;
  }
  return listed;
}

}  // namespace

double inflation_factor(std::span<const double> p_values) {
  const std::vector<size_t> ranked = ranked_rows(p_values);
  const auto statistic = [&](size_t rank) { return chi_square_quantile(p_values[ranked[rank]], 1); };
  return (statistic((ranked.size() - 1) / 2) + statistic(ranked.size() / 2)) / 2 /
         chi_square_quantile(0.5, 1);
}

std::string association_report(AssociationTable table, std::span<const GroupRow> groups,
                               const std::string& subtitle) {
  if (table.of_sets) place_sets(table, groups);
  const auto same_as_first = [&](const Test& test) {
    const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    return std::ranges::equal(test.p_values, table.tests.front().p_values, same);
  };
  if (table.tests.size() > 1 && !table.of_sets && same_as_first(table.tests.back())) table.tests.pop_back();

  Report report(table.of_sets ? "Association of variant sets" : "Association of single variants", subtitle);
  std::vector<Headline> headlines{{table.of_sets ? "Sets tested" : "Variants tested",
                                   with_commas(ranked_rows(table.tests.front().p_values).size())}};
  for (const Test& test : table.tests) {
    headlines.push_back({"Inflation factor", decimal_text(inflation_factor(test.p_values)), title_of(test)});
  }
  report.headlines(headlines);
  report.paragraph(
      "The inflation factor is the median test statistic over the one expected by chance. Well above 1, it "
      "points to relatedness or ancestry that the null model lacks. It says little where most tests rest on "
      "a few carriers.");
  report.section("Manhattan plots");
  const GenomeAxis genome(table);
  for (const Test& test : table.tests) {
    if (test.column != "PVAL_NORMAL") report.add(manhattan_plot(table, genome, test));
  }
  report.section("QQ plots");
  for (const Test& test : table.tests) report.add(qq_plot(test));
  report.section("Strongest results");
  report.add(strongest(table));
  return report.html();
}

}  // namespace metarnn::assoc
