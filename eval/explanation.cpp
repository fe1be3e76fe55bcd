#include "eval/explanation.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "eval/cases.h"
#include "eval/seen.h"

namespace metarnn {
namespace {

ExplainedRow explain_row(const Dataset& dataset, size_t window, size_t row) {
  const Preprocessing& preprocessing = dataset.preprocessing;
  const std::span<const Code> codes = dataset.alleles(window, row);
  const size_t width = dataset.columns.size();
  ExplainedRow result{row, codes.size() / width};
  for (size_t feature = 0; feature < preprocessing.size(); ++feature) {
    const size_t column = *find_column(dataset.columns, preprocessing.features[feature]);
    size_t imputed = 0;
    for (size_t allele = 0; allele < result.alleles; ++allele) {
      if (codes[allele * width + column] == kMissingCode) ++imputed;
    }
    double value = double{dataset.windows.row(window, row)[feature]} * preprocessing.scale[feature] +
                   preprocessing.center[feature];
    if (preprocessing.is_frequency[feature] != 0) value = std::pow(10.0, value) - kFrequencyFloor;
    // Undoing the standardisation in single precision would show an absent allele as a tiny frequency.
    if (preprocessing.is_frequency[feature] != 0 && value < kFrequencyFloor / 1000) value = 0;
    result.values.push_back(value);
    result.imputed.push_back(imputed);
  }
  return result;
}

[[noreturn]] void reject_unscored(const Store& store, const Variant& variant, Assembly assembly,
                                  const Tally& counts) {
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : counts.entries()) {
    if (count > 0) reasons.push_back(reason);
  }
  reject("{} ({}) has no score in {} ({}). Check the alleles, and give --assembly if it is on the other one",
         variant.text(), name(assembly), store.name(), join(reasons, "; "));
}

}  // namespace

std::vector<Explanation> explain(const Store& store, const LoadedModel& model, const Variant& variant,
                                 std::optional<Assembly> assembly, TranscriptRule rule) {
  const BuiltDataset built =
      build_dataset(store, model.model.preprocessing, VariantList{variant.text(), assembly, {{variant}}},
                    {model.kind(), rule});
  const Dataset& dataset = built.dataset;
  if (dataset.size() == 0) reject_unscored(store, variant, assembly.value_or(store.assembly()), built.counts);
  const std::vector<Code> scores = round_scores(score_windows(*model.scorer, dataset.windows));
  const Seen seen(model.model, store.assembly(), store.lift());
  std::vector<Explanation> explanations;
  for (const size_t window : choose_windows(dataset, scores, Column{}, rule)) {
    Explanation explanation{.variant = dataset.variants[window],
                            .assembly = dataset.assembly,
                            .kind = dataset.kind,
                            .gene = dataset.genes[window],
                            .transcript = dataset.transcripts[window],
                            .protein_change = dataset.protein_changes[window],
                            .score = scores[window],
                            .trained_on = seen.has_variant(dataset.variants[window]),
                            .preprocessing = dataset.preprocessing,
                            .attribution = attribute(*model.scorer, dataset.windows, window)};
    for (size_t row = 0; row < dataset.windows.rows; ++row) {
      if (dataset.windows.live(window, row)) explanation.rows.push_back(explain_row(dataset, window, row));
    }
    explanations.push_back(std::move(explanation));
  }
  return explanations;
}

}  // namespace metarnn
