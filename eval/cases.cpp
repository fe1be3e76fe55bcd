#include "eval/cases.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/io/text_writer.h"
#include "core/model/score.h"
#include "eval/metrics.h"

namespace metarnn {
namespace {

double printed_value(const Column& column, Code code) {
  return code == kMissingCode ? kUndefined : std::round(*column.value(code) * 1e5) / 1e5;
}

std::string number_cell(double value) {
  return std::isnan(value) ? "." : fmt::format("{:.5f}", value);
}

}  // namespace

std::vector<Code> round_scores(std::span<const float> scores) {
  std::vector<Code> codes(scores.size());
  std::transform(scores.begin(), scores.end(), codes.begin(), round_score);
  return codes;
}

double printed_score(Code score) {
  return printed_value(Column{}, score);
}

std::vector<size_t> choose_windows(const Dataset& dataset, std::span<const Code> codes, const Column& column,
                                   TranscriptRule rule) {
  std::vector<size_t> chosen;
  for (size_t window = 0; window < dataset.size(); ++window) {
    if (rule == TranscriptRule::all || window == 0 ||
        dataset.variants[window] != dataset.variants[window - 1]) {
      chosen.push_back(window);
    } else if (codes[window] != kMissingCode) {
      const Code best = codes[chosen.back()];
      const bool more_damaging = is_more_damaging(codes[window], best, column.low_is_damaging);
      if (best == kMissingCode || (rule == TranscriptRule::max && more_damaging)) chosen.back() = window;
    }
  }
  return chosen;
}

std::vector<Code> column_codes(const Dataset& dataset, const Column& column) {
  std::vector<Code> codes(dataset.size(), kMissingCode);
  if (const auto comparison = find_column(dataset.comparison_columns, column.name)) {
    for (size_t window = 0; window < dataset.size(); ++window) {
      const double value = dataset.comparisons[window * dataset.comparison_columns.size() + *comparison];
      if (!std::isnan(value)) codes[window] = column.encode(std::clamp(value, column.low, column.high));
    }
  } else if (const auto feature = find_column(dataset.columns, column.name)) {
    for (size_t window = 0; window < dataset.size(); ++window) {
      codes[window] = dataset.alleles(window, kSnvCenterRow)[*feature];
    }
  }
  return codes;
}

Cases make_cases(const Dataset& dataset, std::span<const float> scores, TranscriptRule rule) {
  Cases result{dataset.comparison_columns};
  const std::vector<Code> rounded = round_scores(scores);
  for (const size_t window : choose_windows(dataset, rounded, Column{}, rule)) {
    result.cases.push_back({dataset.variants[window], dataset.kind, dataset.labels[window] == 1,
                            dataset.genes[window], dataset.transcripts[window], dataset.frequencies[window],
                            printed_score(rounded[window])});
  }
  for (const Column& column : dataset.comparison_columns) {
    const std::vector<Code> codes = column_codes(dataset, column);
    const std::vector<size_t> chosen = choose_windows(dataset, codes, column, rule);
    for (size_t i = 0; i < chosen.size(); ++i) {
      result.cases[i].comparisons.push_back(printed_value(column, codes[chosen[i]]));
    }
  }
  return result;
}

std::string cases_text(const Cases& cases) {
  std::string text = "#chr\tpos\tref\talt\tkind\tgene\ttranscript\tlabel\tfrequency\tscore";
  for (const Column& column : cases.comparison_columns) text += '\t' + text_cell(column.name);
  text += '\n';
  for (const Case& one : cases.cases) {
    text += fmt::format(
        "{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}", name(one.variant.locus.contig),
        one.variant.locus.position.one_based(), one.variant.ref, one.variant.alt, name(one.kind),
        text_cell(one.gene), text_cell(one.transcript), one.pathogenic ? "Pathogenic" : "Benign",
        std::isnan(one.frequency) ? "." : fmt::format("{:.6g}", one.frequency), number_cell(one.score));
    for (const double value : one.comparisons) text += '\t' + number_cell(value);
    text += '\n';
  }
  return text;
}

}  // namespace metarnn
