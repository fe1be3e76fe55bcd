#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "eval/cases.h"
#include "eval/explanation.h"

namespace metarnn {
namespace {

constexpr std::string_view kTrainedOn =
    "The model was trained or validated on this variant, so its score is not independent of its label.";

bool is_center(const Explanation& explanation, const ExplainedRow& row) {
  return explanation.kind == VariantKind::snv && row.row == kSnvCenterRow;
}

// Bases from the variant along the coding sequence; for an indel, from the window's start.
std::string position_text(const Explanation& explanation, const ExplainedRow& row) {
  if (explanation.kind == VariantKind::indel) return std::to_string(row.row + 1);
  if (is_center(explanation, row)) return "variant";
  return fmt::format("{:+}", static_cast<int>(row.row) - static_cast<int>(kSnvCenterRow));
}

std::string value_text(const Explanation& explanation, const ExplainedRow& row, size_t feature) {
  if (explanation.preprocessing.informative[feature] == 0) return "unused";
  const double value = row.values[feature];
  const bool is_frequency = explanation.preprocessing.is_frequency[feature] != 0;
  const size_t imputed = row.imputed[feature];
  const char* mark = imputed == 0 ? "" : imputed == row.alleles ? "*" : "~";
  // The sum turns a rounded -0 into 0.
  return mark +
         (is_frequency ? fmt::format("{:.2g}", value) : decimal_text(std::round(value * 1e3) / 1e3 + 0.0));
}

std::string signed_text(double contribution) {
  return fmt::format("{:+.3f}", contribution);
}

std::string heading(const Explanation& explanation) {
  std::string text = fmt::format("{} ({})", explanation.variant.text(), name(explanation.assembly));
  for (const std::string& part : {explanation.gene, explanation.transcript, explanation.protein_change}) {
    if (part != ".") text += ' ' + part;
  }
  return text;
}

std::string accounting(const Attribution& attribution) {
  return fmt::format(
      "Log odds: {:+.3f} for a window of average values, {:+.3f} from this one's, {:+.3f} in all.\n"
      "Contributions are in log odds, positive towards pathogenic, with a standard error of at most {:.3f}.",
      attribution.baseline, attribution.log_odds - attribution.baseline, attribution.log_odds,
      attribution.standard_error);
}

std::vector<size_t> features_by_effect(const Attribution& attribution) {
  std::vector<size_t> order(attribution.features);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](size_t feature) { return std::abs(attribution.of_feature(feature)); });
  return order;
}

ReportTable window_table(const Explanation& explanation) {
  ReportTable table{"The window, 5' to 3', with the largest contribution first",
                    "* imputed; ~ imputed for some of the base's alleles.",
                    {"Feature", "Contribution"}};
  std::vector<std::string> alleles{"(alleles averaged)", ""};
  std::vector<std::string> sums{
      "(contribution)", signed_text(explanation.attribution.log_odds - explanation.attribution.baseline)};
  for (const ExplainedRow& row : explanation.rows) {
    table.header.push_back(position_text(explanation, row));
    alleles.push_back(std::to_string(row.alleles));
    sums.push_back(signed_text(explanation.attribution.of_row(row.row)));
  }
  for (const size_t feature : features_by_effect(explanation.attribution)) {
    std::vector<std::string> cells{explanation.preprocessing.features[feature],
                                   signed_text(explanation.attribution.of_feature(feature))};
    for (const ExplainedRow& row : explanation.rows) cells.push_back(value_text(explanation, row, feature));
    table.rows.push_back(std::move(cells));
  }
  table.rows.push_back(std::move(alleles));
  table.rows.push_back(std::move(sums));
  return table;
}

Bar contribution_bar(std::string name, double contribution) {
  return {std::move(name), contribution, contribution > 0 ? 1U : 0U};
}

}  // namespace

std::string explanation_text(const Explanation& explanation) {
  std::string text =
      fmt::format("{}\nScore: {:.5f}\n", heading(explanation), printed_score(explanation.score));
  if (explanation.evidence) text += fmt::format("Evidence: {}\n", name(*explanation.evidence));
  if (explanation.trained_on) text += fmt::format("{}\n", kTrainedOn);
  const ReportTable window = window_table(explanation);
  return fmt::format("{}{}\n\n{}{}\n", text, accounting(explanation.attribution), table_text(window),
                     window.caption);
}

void add_explanation(Report& report, const Explanation& explanation) {
  const Attribution& attribution = explanation.attribution;
  report.section(heading(explanation));
  std::vector<Headline> headlines{{"Score", decimal_text(printed_score(explanation.score), 5)}};
  if (explanation.evidence) headlines.push_back({"Evidence", std::string(name(*explanation.evidence))});
  BarChart features{"By feature", "Summed over the window's positions.", "Contribution to the log odds"};
  for (const size_t feature : features_by_effect(attribution)) {
    features.bars.push_back(
        contribution_bar(explanation.preprocessing.features[feature], attribution.of_feature(feature)));
  }
  BarChart positions{"By position", "Summed over the features. Bases without a missense allele are skipped.",
                     features.value_label};
  for (const ExplainedRow& row : explanation.rows) {
    positions.bars.push_back(contribution_bar(position_text(explanation, row), attribution.of_row(row.row)));
    if (!is_center(explanation, row)) continue;
    headlines.push_back({"Imputed at the variant", std::to_string(std::ranges::count(row.imputed, 1)),
                         fmt::format("of {} features", attribution.features)});
  }
  report.headlines(headlines);
  if (explanation.trained_on) report.warning(kTrainedOn);
  report.paragraph(accounting(attribution));
  report.add(features);
  report.add(positions);
  report.add(window_table(explanation));
}

}  // namespace metarnn
