#include "eval/model_evaluation.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "eval/evaluation_plots.h"

namespace metarnn {

Evaluation evaluate_models(const Store& store, std::span<const LoadedModel> models,
                           const LabelOptions& labels, TranscriptRule rule, const Resampling& resampling) {
  Cases pooled{store.columns().comparisons};
  std::vector<Importances> importances;
  Tally counts;
  std::vector<std::string> inputs;
  for (const LoadedModel& model : models) {
    const BuiltDataset built = build_unseen(store, model, labels, rule);
    Cases cases = make_cases(built.dataset, score_windows(*model.scorer, built.dataset.windows), rule);
    std::ranges::move(cases.cases, std::back_inserter(pooled.cases));
    importances.push_back(permutation_importance(*model.scorer, built.dataset, resampling.seed));
    for (const auto& [reason, count] : built.counts.entries()) {
      counts.add(models.size() == 1 ? reason : fmt::format("{} model, {}", kind_word(model.kind()), reason),
                 count);
    }
    for (const std::string& input : built.provenance.inputs) {
      if (std::ranges::find(inputs, input) == inputs.end()) inputs.push_back(input);
    }
  }
  Evaluation evaluation = evaluate(std::move(pooled), resampling);
  evaluation.importances = std::move(importances);
  evaluation.counts = std::move(counts);
  evaluation.provenance = {{"source", store.provenance().source},
                           {"assembly", std::string(name(store.assembly()))},
                           {"transcripts", std::string(name(rule))},
                           {"inputs", join(inputs, ", ")}};
  for (const LoadedModel& model : models) {
    evaluation.provenance.emplace_back(fmt::format("{}_model", name(model.kind())),
                                       model.model.shape().text());
  }
  return evaluation;
}

}  // namespace metarnn
