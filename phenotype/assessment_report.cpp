#include "phenotype/assessment_report.h"

#include <fmt/core.h>

#include "core/text.h"
#include "eval/report.h"
#include "phenotype/prediction.h"

namespace metarnn::phenotype {
namespace {

// More than this cannot be told apart in one plot.
constexpr size_t kCurvesAPlot = 6;

std::string count_text(const TraitMetrics& row, size_t count) {
  return row.is_mean ? "" : with_commas(count);
}

ReportTable report_table(const MetricsTable& metrics, bool cross_validated) {
  ReportTable table{fmt::format("Model: {}", name(metrics.kind))};
  table.header = {"Trait", "Samples", "Positive", "AUC", "95% interval", "Sensitivity", "Specificity"};
  if (cross_validated) {
    table.header[4] = "SD of repeats";
    table.header.insert(table.header.begin() + 5, "Mean of folds");
  }
  for (const TraitMetrics& row : metrics.rows) {
    std::vector<std::string>& cells = table.rows.emplace_back();
    cells = {row.name, count_text(row, row.samples), count_text(row, row.positive),
             decimal_text(row.auc.value)};
    if (cross_validated) {
      cells.insert(cells.end(), {decimal_text(row.auc_sd), decimal_text(row.fold_auc)});
    } else {
      cells.push_back(
          std::isnan(row.auc.low) ? "" : decimal_text(row.auc.low) + " to " + decimal_text(row.auc.high));
    }
    cells.insert(cells.end(), {decimal_text(row.sensitivity), decimal_text(row.specificity)});
  }
  return table;
}

void add_roc_plots(Report& report, const Assessment& assessment) {
  const Study& study = assessment.study;
  const size_t traits = study.traits.size();
  for (size_t first = 0; first < traits; first += kCurvesAPlot) {
    Plot plot{"ROC",
              assessment.repeats.size() > 1 ? "From the first repeat." : "",
              {"1 \u2212 specificity", 0, 1},
              {"Sensitivity", 0, 1},
              {{"", {{0, 0}, {1, 1}}, Mark::guide}}};
    for (size_t trait = first; trait < std::min(first + kCurvesAPlot, traits); ++trait) {
      const TraitCases cases(study, all_samples(study.size()), trait);
      const std::vector<double> scores =
          cases.pick(assessment.repeats.front().probabilities[assessment.recipe.kind]);
      if (std::isnan(auc(cases.labels, scores))) continue;
      Series curve{study.traits[trait], {{0, 0}}, Mark::line, trait - first};
      for (const OperatingPoint& point : operating_points(cases.labels, scores)) {
        curve.points.push_back({point.false_positive_rate, point.sensitivity});
      }
      plot.series.push_back(std::move(curve));
    }
    report.add(plot);
  }
}

}  // namespace

std::string metrics_text(const Assessment& assessment) {
  std::string text =
      "stratum\tmodel\ttrait\tsamples\tpositive\tauc\tauc_low\tauc_high\tauc_sd\tfold_"
      "auc\tsensitivity\tspecificity\n";
  for (const MetricsTable& table : assessment.tables) {
    for (const TraitMetrics& row : table.rows) {
      text += fmt::format("{}\t{}\t{}\t{}", text_cell(table.stratum), name(table.kind), text_cell(row.name),
                          row.is_mean ? "NA\tNA" : fmt::format("{}\t{}", row.samples, row.positive));
      for (const double value : {row.auc.value, row.auc.low, row.auc.high, row.auc_sd, row.fold_auc,
                                 row.sensitivity, row.specificity}) {
        text += std::isnan(value) ? "\tNA" : fmt::format("\t{:.6f}", value);
      }
      text += '\n';
    }
  }
  return text;
}

std::string predictions_text(const Assessment& assessment) {
  const Study& study = assessment.study;
  std::string text = trait_header("sample", study.traits);
  for (size_t sample = 0; sample < study.size(); ++sample) {
    std::vector<double> means(study.traits.size());
    for (const HeldOut& repeat : assessment.repeats) {
      for (size_t trait = 0; trait < means.size(); ++trait) {
        means[trait] += repeat.probabilities[assessment.recipe.kind][sample * means.size() + trait] /
                        static_cast<double>(assessment.repeats.size());
      }
    }
    text += trait_row(study.calls.samples[sample].name, means);
  }
  return text;
}

std::string summary_text(const Assessment& assessment) {
  return table_text(report_table(assessment.tables.front(), assessment.cross_validated));
}

std::string assessment_html(const Assessment& assessment, const Provenance& provenance, const Tally& counts) {
  const Recipe& recipe = assessment.recipe;
  const std::string samples = with_commas(assessment.study.size());
  Report report(assessment.cross_validated ? "Cross-validation of a phenotype model"
                                           : "Evaluation of a phenotype model",
                assessment.cross_validated
                    ? fmt::format("{} samples; {} folds; repeats: {}", samples, recipe.folds, recipe.repeats)
                    : samples + " samples that it was not trained on");
  std::vector<Headline> headlines;
  for (const TraitMetrics& row : assessment.tables.front().rows) {
    if (row.is_mean || recipe.groups.empty()) {
      headlines.push_back({"AUC, " + row.name, decimal_text(row.auc.value),
                           fmt::format("sensitivity {}, specificity {}", decimal_text(row.sensitivity),
                                       decimal_text(row.specificity))});
    }
  }
  report.headlines(headlines);
  report.paragraph(
      "Sensitivity and specificity are at thresholds that were chosen on training samples alone.");
  for (const MetricsTable& table : assessment.tables) {
    const bool is_first = &table == &assessment.tables.front();
    if (table.kind == recipe.kind) report.section(is_first ? "All samples" : table.stratum);
    report.add(report_table(table, assessment.cross_validated));
    if (is_first) add_roc_plots(report, assessment);
  }
  report.section("Inputs");
  report.add("Counts", counts);
  report.preformatted(provenance.command + "\n\n" + join(provenance.inputs, "\n"));
  report.preformatted(recipe.yaml);
  return report.html();
}

}  // namespace metarnn::phenotype
