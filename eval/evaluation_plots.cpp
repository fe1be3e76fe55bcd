#include "eval/evaluation_plots.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "eval/metrics.h"
#include "eval/selection.h"

namespace metarnn {
namespace {

constexpr size_t kBlue = 0;
constexpr size_t kRed = 1;
constexpr size_t kHistogramBins = 25;

struct Curve {
  std::string name;
  std::vector<uint8_t> labels;
  std::vector<double> scores;
};

Axis unit_axis(std::string label) {
  return {std::move(label), 0, 1};
}

Series diagonal() {
  return {"", {{0, 0}, {1, 1}}, Mark::guide};
}

// The model on each kind of variant that there is.
std::vector<Curve> kind_curves(const Cases& cases) {
  std::vector<Curve> curves;
  for (const VariantKind kind : {VariantKind::snv, VariantKind::indel}) {
    const Selection selection = select_cases(cases, [&](const Case& one) { return one.kind == kind; });
    if (selection.empty()) continue;
    curves.push_back(
        {std::string(kind_word(kind)), labels_of(cases, selection), scores_of(cases, selection)});
  }
  return curves;
}

// The model first. Pooled kinds are shown beside each one's own; a single kind beside the comparison columns.
std::vector<Curve> rival_curves(const Cases& cases, std::string& caption) {
  Selection shared = select_cases(cases, [](const Case&) { return true; });
  std::vector<Curve> curves = kind_curves(cases);
  if (curves.size() > 1) {
    curves.insert(curves.begin(), {"pooled", labels_of(cases, shared), scores_of(cases, shared)});
    return curves;
  }
  // Curves are comparable only on the same variants, so a sparse column would cost the others their data.
  std::vector<size_t> columns;
  for (size_t column = 0; column < cases.comparison_columns.size(); ++column) {
    Selection fewer = shared;
    std::erase_if(fewer, [&](size_t i) { return std::isnan(cases.cases[i].comparisons[column]); });
    if (fewer.size() * 5 < cases.cases.size() * 4) continue;
    shared = std::move(fewer);
    columns.push_back(column);
  }
  const std::vector<uint8_t> labels = labels_of(cases, shared);
  curves = {{"model", labels, scores_of(cases, shared)}};
  for (const size_t column : columns) {
    curves.push_back({cases.comparison_columns[column].name, labels, scores_of(cases, shared, column)});
  }
  if (shared.size() < cases.cases.size()) {
    caption = fmt::format("On the {} variants that have all of these scores.", with_commas(shared.size()));
  }
  return curves;
}

void add_ranking_plots(Report& report, const Cases& cases) {
  std::string caption;
  const std::vector<Curve> curves = rival_curves(cases, caption);
  Plot roc{"ROC", caption, unit_axis("1 \u2212 specificity"), unit_axis("Sensitivity"), {diagonal()}};
  Plot recall{"Precision and recall", caption, unit_axis("Recall (sensitivity)"), unit_axis("Precision")};
  for (size_t i = 0; i < curves.size(); ++i) {
    const Curve& curve = curves[i];
    Series rates{fmt::format("{} ({})", curve.name, decimal_text(auc(curve.labels, curve.scores))),
                 {{0, 0}},
                 Mark::line,
                 i};
    Series precisions{
        fmt::format("{} ({})", curve.name, decimal_text(average_precision(curve.labels, curve.scores))),
        {},
        Mark::line,
        i};
    for (const OperatingPoint& point : operating_points(curve.labels, curve.scores)) {
      // Steps, whose area is the average precision.
      precisions.points.push_back({rates.points.back().y, point.precision});
      precisions.points.push_back({point.sensitivity, point.precision});
      rates.points.push_back({point.false_positive_rate, point.sensitivity});
    }
    roc.series.push_back(std::move(rates));
    recall.series.push_back(std::move(precisions));
  }
  report.add(roc);
  report.add(recall);
}

Plot reliability_plot(const std::vector<Curve>& kinds) {
  Plot plot{
      "Reliability",
      "Scores assume an even prior, so both classes are given the same total weight. A calibrated model "
      "follows the diagonal.",
      unit_axis("Mean score in the bin"),
      unit_axis("Share that is pathogenic"),
      {diagonal()}};
  for (size_t i = 0; i < kinds.size(); ++i) {
    // Few variants in many bins would show only noise.
    const size_t bins = kinds[i].labels.size() < 500 ? 5 : 10;
    Series series{
        kinds.size() > 1 ? kinds[i].name : "", {}, Mark::line_with_points, kinds.size() > 1 ? i + 1 : 0};
    for (const ReliabilityBin& bin : reliability(kinds[i].labels, kinds[i].scores, bins)) {
      series.points.push_back({bin.mean_score, bin.positive_share});
    }
    plot.series.push_back(std::move(series));
  }
  return plot;
}

Plot distribution_plot(const Curve& curve, bool name_kind) {
  Plot plot{name_kind ? "Scores of " + curve.name + " variants" : "Scores by class",
            "",
            unit_axis("Score"),
            {"Share of the class", 0}};
  for (const bool pathogenic : {false, true}) {
    std::vector<double> scores;
    for (size_t i = 0; i < curve.scores.size(); ++i) {
      if ((curve.labels[i] == 1) == pathogenic) scores.push_back(curve.scores[i]);
    }
    const std::string name =
        fmt::format("{} ({})", pathogenic ? "pathogenic" : "benign", with_commas(scores.size()));
    plot.series.push_back(histogram(name, scores, 0, 1, kHistogramBins));
    plot.series.back().color = pathogenic ? kRed : kBlue;
  }
  return plot;
}

}  // namespace

std::string_view kind_word(VariantKind kind) {
  return kind == VariantKind::snv ? "missense" : "indel";
}

void add_score_plots(Report& report, const Cases& cases) {
  add_ranking_plots(report, cases);
  const std::vector<Curve> kinds = kind_curves(cases);
  report.add(reliability_plot(kinds));
  for (const Curve& kind : kinds) report.add(distribution_plot(kind, kinds.size() > 1));
}

void add_importance_plots(Report& report, const Importances& importances) {
  const std::string caption =
      fmt::format("On {} variants; the mean of {} shuffle{}.", with_commas(importances.variants),
                  importances.shuffles, importances.shuffles == 1 ? "" : "s");
  BarChart losses{fmt::format("Log loss of the {} model", kind_word(importances.kind)), caption,
                  "Rise when the input is shuffled"};
  BarChart aucs{fmt::format("AUC of the {} model", kind_word(importances.kind)), "",
                "Drop when the input is shuffled"};
  for (const Importance& importance : importances.inputs) {
    losses.bars.push_back({importance.input, importance.log_loss_rise});
    aucs.bars.push_back({importance.input, importance.auc_drop});
  }
  report.add(losses);
  report.add(aucs);
}

}  // namespace metarnn
