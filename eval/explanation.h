// Why a model gives one variant its score.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/calibration.h"
#include "eval/attribution.h"
#include "eval/loaded_model.h"
#include "eval/report.h"

namespace metarnn {

// A live row of the window.
struct ExplainedRow {
  size_t row;
  size_t alleles;  // that it is the mean of
  // For each feature: its value in the source's units, and for how many of the alleles it was imputed.
  std::vector<double> values;
  std::vector<size_t> imputed;
};

// Of a variant on one transcript.
struct Explanation {
  Variant variant;
  Assembly assembly;
  VariantKind kind;
  std::string gene;
  std::string transcript;
  std::string protein_change;
  Code score;
  bool trained_on;                   // the variant was among the model's own labels
  std::optional<Evidence> evidence;  // for the caller to fill
  Preprocessing preprocessing;
  std::vector<ExplainedRow> rows;
  Attribution attribution;
};

// One for each transcript that the rule chooses. `assembly` is the variant's, by default the store's. Throws
// InputError, with the reason, for a variant that has no score.
std::vector<Explanation> explain(const Store& store, const LoadedModel& model, const Variant& variant,
                                 std::optional<Assembly> assembly, TranscriptRule rule);

std::string explanation_text(const Explanation& explanation);
void add_explanation(Report& report, const Explanation& explanation);

}  // namespace metarnn
