#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "eval/calibration_study.h"

namespace metarnn {
namespace {

constexpr size_t kHistogramBins = 40;

std::vector<double> values_of(std::span<const Code> codes, const Column& column) {
  std::vector<double> values;
  for (const Code code : codes) values.push_back(*column.value(code));
  return values;
}

// The unit interval, or for a column with wide margins the part that has labels.
Axis score_axis(const Column& column, const CalibrationStudy::Type& type) {
  if (column.low == 0 && column.high == 1) return {"Score", 0, 1};
  const auto [low, high] = std::minmax(type.curve.front().score, type.curve.back().score);
  return {"Score", column.value(low), column.value(high)};
}

Plot ratio_plot(const Calibration& calibration, const CalibrationStudy::Type& type) {
  const Column& column = calibration.origin.column;
  const Thresholds& thresholds = *calibration.of(type.type);
  const bool very_strong = thresholds.pp3.back() || thresholds.bp4.back();
  const double limit = 8 * required_ratio(thresholds.prior, very_strong ? 3 : 2);
  Plot plot{
      "Local likelihood ratio",
      "The dots are the thresholds, from supporting outwards: past one, 95% of resamples stay beyond its "
      "dashed line. Windows that hold one class alone are drawn at the plot's edge.",
      score_axis(column, type),
      {"Likelihood ratio", 1 / limit, limit, true}};
  plot.wide = true;
  const auto point = [&](Code score, double ratio) {
    return Point{*column.value(score), std::clamp(ratio, 1 / limit, limit)};
  };
  Series band{"one-sided 95% bounds", {}, Mark::band};
  Series estimate{"estimate", {}, Mark::line, 7};
  for (const LocalRatio& local : type.curve) {
    band.points.push_back(point(local.score, local.ratio.low));
    estimate.points.push_back(point(local.score, local.ratio.value));
  }
  for (size_t i = type.curve.size(); i-- > 0;)
    band.points.push_back(point(type.curve[i].score, type.curve[i].ratio.high));
  plot.series = {band, estimate};
  plot.y.ticks.push_back({1, "1"});
  for (const bool pathogenic : {true, false}) {
    Series starts{pathogenic ? "PP3 thresholds" : "BP4 thresholds", {}, Mark::points, pathogenic ? 1 : 0};
    for (size_t strength = 0; strength < kStrengths.size(); ++strength) {
      const double required = required_ratio(thresholds.prior, strength);
      const double ratio = pathogenic ? required : 1 / required;
      plot.y.ticks.push_back(
          {ratio, fmt::format("{}{:.{}f}", pathogenic ? "" : "1/", required, required < 100 ? 1 : 0)});
      const std::optional<Code> threshold = (pathogenic ? thresholds.pp3 : thresholds.bp4)[strength];
      if (!threshold) continue;
      const Point start = point(*threshold, ratio);
      const double end = pathogenic != column.low_is_damaging ? *plot.x.high : *plot.x.low;
      plot.series.push_back({"", {start, {end, ratio}}, Mark::guide, starts.color});
      starts.points.push_back(start);
    }
    if (!starts.points.empty()) plot.series.push_back(std::move(starts));
  }
  return plot;
}

Plot distribution_plot(const Column& column, const CalibrationStudy::Type& type) {
  Plot plot{"Scores by class", "", score_axis(column, type), {"Share of the class", 0}};
  plot.wide = true;
  for (const auto& [label, codes] : {std::pair{"benign", &type.codes.benign},
                                     {"pathogenic", &type.codes.pathogenic},
                                     {"population", &type.codes.population}}) {
    if (codes->empty()) continue;
    plot.series.push_back(histogram(fmt::format("{} ({})", label, with_commas(codes->size())),
                                    values_of(*codes, column), *plot.x.low, *plot.x.high, kHistogramBins));
  }
  return plot;
}

}  // namespace

ReportTable levels_table(const CalibrationStudy& study, const CalibrationStudy::Type& type) {
  const Calibration& calibration = study.calibration;
  const Thresholds& thresholds = *calibration.of(type.type);
  ReportTable table{
      fmt::format("Thresholds for {} variants, at a prior of {}", name(type.type), thresholds.prior),
      "Each label is counted at its strongest level. The observed ratio is that of the level's shares "
      "of the two classes, on the labels that set the thresholds.",
      {"Level", "Scores", "Required ratio", "Pathogenic", "Benign", "Observed ratio"}};
  const auto ratio_text = [](double ratio) {
    if (std::isinf(ratio) || ratio == 0) return std::string("one class");
    return ratio < 1 ? "1/" + decimal_text(1 / ratio, 1) : decimal_text(ratio, 1);
  };
  const auto add_row = [&](Evidence level, std::string scores, double required) {
    const auto count = [&](const std::vector<Code>& codes) {
      return std::ranges::count_if(codes,
                                   [&](Code code) { return calibration.evidence(type.type, code) == level; });
    };
    const auto pathogenic = count(type.codes.pathogenic);
    const auto benign = count(type.codes.benign);
    const double observed = static_cast<double>(pathogenic * thresholds.benign) /
                            static_cast<double>(benign * thresholds.pathogenic);
    table.rows.push_back({std::string(name(level)), std::move(scores), ratio_text(required),
                          with_commas(pathogenic), with_commas(benign), ratio_text(observed)});
  };
  const auto add_level = [&](bool pathogenic, size_t strength) {
    const std::optional<Code> threshold = (pathogenic ? thresholds.pp3 : thresholds.bp4)[strength];
    const double required = required_ratio(thresholds.prior, strength);
    const char* side = pathogenic != calibration.origin.column.low_is_damaging ? ">= " : "<= ";
    add_row(evidence_level(pathogenic, strength),
            threshold ? side + calibration.threshold_text(*threshold) : "withheld",
            pathogenic ? required : 1 / required);
  };
  for (size_t strength = kStrengths.size(); strength-- > 0;) add_level(true, strength);
  add_row(Evidence::indeterminate, "the rest", kUndefined);
  for (size_t strength = 0; strength < kStrengths.size(); ++strength) add_level(false, strength);
  return table;
}

void add_calibration(Report& report, const CalibrationStudy& study) {
  if (study.calibration.frequency_allowed) {
    report.warning("These scores use allele frequency, so their PP3 and BP4 overlap BA1, BS1 and PM2.");
  }
  for (const CalibrationStudy::Type& type : study.types) {
    report.section(fmt::format("Evidence for {} variants", name(type.type)));
    report.add(levels_table(study, type));
    report.add(ratio_plot(study.calibration, type));
    report.add(distribution_plot(study.calibration.origin.column, type));
  }
  report.section("Inputs");
  report.add("Labels used and left out", study.counts);
  report.add(ReportTable{.title = "Provenance",
                         .rows = {{"source", study.provenance.source},
                                  {"transcripts", std::string(name(study.calibration.rule))},
                                  {"inputs", join(study.provenance.inputs, ", ")},
                                  {"command", study.provenance.command}},
                         .text_columns = 2});
}

}  // namespace metarnn
