#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "eval/evaluation.h"
#include "eval/evaluation_plots.h"

namespace metarnn {
namespace {

constexpr size_t kGenesShown = 20;
constexpr size_t kFewVariants = 30;

std::string estimate_text(const Estimate& estimate) {
  if (std::isnan(estimate.low)) return decimal_text(estimate.value);
  return fmt::format("{:.3f} ({:.3f}\u2013{:.3f})", estimate.value, estimate.low, estimate.high);
}

std::string interval_text(const Estimate& estimate) {
  return std::isnan(estimate.low) ? "" : fmt::format("95%: {:.3f} to {:.3f}", estimate.low, estimate.high);
}

std::vector<std::string> performance_row(std::string name, const ClassCounts& counts,
                                         const Performance& performance) {
  return {std::move(name),
          with_commas(counts.pathogenic),
          with_commas(counts.benign),
          estimate_text(performance.auc),
          estimate_text(performance.average_precision),
          decimal_text(performance.log_loss),
          decimal_text(performance.sensitivity),
          decimal_text(performance.specificity)};
}

std::vector<std::string> performance_header(std::string first) {
  return {std::move(first),    "Pathogenic", "Benign",      "AUC",
          "Average precision", "Log loss",   "Sensitivity", "Specificity"};
}

ReportTable strata_table(std::string heading, std::span<const Stratum> strata, std::string caption) {
  ReportTable table{"", std::move(caption), performance_header(std::move(heading))};
  for (const Stratum& stratum : strata) {
    table.rows.push_back(performance_row(stratum.name, stratum.counts, stratum.model));
  }
  return table;
}

// Nothing is said of a column that has no value for any of the cases.
std::vector<size_t> filled_columns(const Evaluation& evaluation) {
  std::vector<size_t> columns;
  for (size_t column = 0; column < evaluation.overall.comparisons.size(); ++column) {
    if (evaluation.overall.comparisons[column].counts.total() > 0) columns.push_back(column);
  }
  return columns;
}

void add_summary(Report& report, const Evaluation& evaluation) {
  const Stratum& overall = evaluation.overall;
  const bool pooled = !evaluation.by_kind.empty();
  report.section("Accuracy");
  std::vector<Headline> headlines{
      {"Variants", with_commas(overall.counts.total()),
       fmt::format("{} pathogenic, {} benign", with_commas(overall.counts.pathogenic),
                   with_commas(overall.counts.benign))},
      {pooled ? "Pooled AUC" : "AUC", decimal_text(overall.model.auc.value),
       interval_text(overall.model.auc)},
      {"Average precision", decimal_text(overall.model.average_precision.value),
       interval_text(overall.model.average_precision)}};
  if (!evaluation.by_gene.empty()) {
    const Estimate& within = evaluation.within_genes.model.auc;
    headlines.push_back({"AUC within genes", decimal_text(within.value), interval_text(within)});
  }
  if (!std::isnan(evaluation.gene_identity_auc)) {
    headlines.push_back(
        {"AUC of gene identity", decimal_text(evaluation.gene_identity_auc), "the baseline to beat"});
  }
  report.headlines(headlines);
  if (const size_t fewer = std::min(overall.counts.pathogenic, overall.counts.benign); fewer < kFewVariants) {
    report.warning(fmt::format(
        "The smaller class has only {} variant{}. Bootstrap intervals from so few are too narrow.", fewer,
        fewer == 1 ? "" : "s"));
  }
  std::vector<Stratum> strata{overall};
  strata.insert(strata.end(), evaluation.by_kind.begin(), evaluation.by_kind.end());
  if (!evaluation.by_gene.empty()) strata.push_back(evaluation.within_genes);
  report.add(strata_table(
      "Variants", strata,
      fmt::format("Brackets hold 95% intervals from {} resamples; there is none with under {} variants in a "
                  "class, or with perfect separation. Sensitivity and specificity are at a score of {}.",
                  with_commas(evaluation.resampling.resamples), kFewestForIntervals, kCallThreshold)));
  add_score_plots(report, evaluation.cases);
}

void add_frequency_bands(Report& report, const Evaluation& evaluation) {
  if (evaluation.by_frequency.empty()) return;
  report.section("By frequency");
  report.paragraph(
      "Most benign labels rest on allele frequency, so a score that knows frequency separates the classes "
      "largely between bands. The rarest bands show what it does for a variant that nobody has seen.");
  report.add(strata_table("Highest frequency", evaluation.by_frequency, ""));
}

void add_genes(Report& report, const Evaluation& evaluation) {
  if (evaluation.by_gene.empty()) return;
  report.section("Within genes");
  const size_t genes = evaluation.by_gene.size();
  report.paragraph(fmt::format(
      "Knowing only a variant's gene, and the labels of that gene's other variants, gives an AUC of {}. "
      "Within a gene that shortcut is gone. Genes with both classes: {}. In their mean, a gene counts by "
      "pathogenic \u00d7 benign / all.",
      decimal_text(evaluation.gene_identity_auc), with_commas(genes)));
  report.add(strata_table(
      "Gene", std::span(evaluation.by_gene).first(std::min(genes, kGenesShown)),
      genes > kGenesShown ? fmt::format("The {} genes with the most variants.", kGenesShown) : ""));
}

ReportTable comparison_table(const Evaluation& evaluation, size_t column) {
  const Column& source = evaluation.cases.comparison_columns[column];
  ReportTable table{source.name,
                    source.uses_frequency ? source.name + " uses allele frequency." : "",
                    {"Variants", "Number", "AUC", "Average precision", "Log loss", "Sens.", "Spec.",
                     "Model's AUC", "Model's lead", "p"}};
  const auto add_row = [&](std::string name, const Stratum& stratum) {
    const Comparison& comparison = stratum.comparisons[column];
    if (comparison.counts.total() == 0) return;
    const Performance& theirs = comparison.performance;
    const Estimate& lead = comparison.test.difference;
    table.rows.push_back({std::move(name), with_commas(comparison.counts.total()), estimate_text(theirs.auc),
                          estimate_text(theirs.average_precision), decimal_text(theirs.log_loss),
                          decimal_text(theirs.sensitivity), decimal_text(theirs.specificity),
                          decimal_text(comparison.model.auc.value),
                          std::isnan(lead.high)
                              ? decimal_text(lead.value)
                              : fmt::format("{:+.3f} \u00b1 {:.3f}", lead.value, lead.high - lead.value),
                          p_value_text(comparison.test.p)});
  };
  add_row(evaluation.overall.name, evaluation.overall);
  add_row(evaluation.within_genes.name, evaluation.within_genes);
  for (const Stratum& band : evaluation.by_frequency) add_row(band.name, band);
  return table;
}

void add_comparisons(Report& report, const Evaluation& evaluation) {
  const std::vector<size_t> columns = filled_columns(evaluation);
  if (columns.empty()) return;
  report.section("Other scores");
  report.paragraph(
      "Each row judges a column and the model on the same variants: those for which the column has a value. "
      "The lead is in AUC, with its 95% margin, and p is from DeLong's paired test (within genes, from "
      "paired resamples). A published score may have been trained on some of these labels, which flatters "
      "it.");
  for (const size_t column : columns) report.add(comparison_table(evaluation, column));
}

void add_importances(Report& report, const Evaluation& evaluation) {
  const auto is_empty = [](const Importances& importances) { return importances.inputs.empty(); };
  if (std::all_of(evaluation.importances.begin(), evaluation.importances.end(), is_empty)) return;
  report.section("Feature importance");
  report.paragraph(
      "Each input is shuffled between variants while the others stay. Features that say the same thing share "
      "their importance, so a short bar does not mean that a feature is useless alone.");
  for (const Importances& importances : evaluation.importances) {
    if (!is_empty(importances)) add_importance_plots(report, importances);
  }
}

void add_inputs(Report& report, const Evaluation& evaluation) {
  if (evaluation.counts.entries().empty() && evaluation.provenance.empty()) return;
  report.section("Inputs");
  if (!evaluation.counts.entries().empty()) report.add("Labels used and left out", evaluation.counts);
  ReportTable table{.title = "Provenance", .text_columns = 2};
  for (const auto& [key, value] : evaluation.provenance) table.rows.push_back({key, value});
  if (!table.rows.empty()) report.add(table);
}

}  // namespace

void add_evaluation(Report& report, const Evaluation& evaluation) {
  add_summary(report, evaluation);
  add_frequency_bands(report, evaluation);
  add_genes(report, evaluation);
  add_comparisons(report, evaluation);
  add_importances(report, evaluation);
  add_inputs(report, evaluation);
}

}  // namespace metarnn
