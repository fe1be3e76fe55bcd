// The whole evaluation of a model's scores. With a dataset and a score for each of its windows:
//
//   Evaluation evaluation = evaluate(make_cases(dataset, scores));
//   evaluation.importances.push_back(permutation_importance(scorer, dataset));  // optional
//   add_evaluation(report, evaluation);
//   write_text_file(path, metrics_json(evaluation));
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/tally.h"
#include "eval/cases.h"
#include "eval/importance.h"
#include "eval/metrics.h"
#include "eval/report.h"

namespace metarnn {

inline constexpr double kCallThreshold = 0.5;
// In each class. With fewer, a set of cases gets no intervals and no p-values.
inline constexpr size_t kFewestForIntervals = 5;

// Of one score on one set of cases. The last three are undefined for a score that is not on [0, 1] with high
// damaging.
struct Performance {
  Estimate auc;
  Estimate average_precision;
  double log_loss = kUndefined;
  double sensitivity = kUndefined;
  double specificity = kUndefined;
};

struct ClassCounts {
  size_t pathogenic = 0;
  size_t benign = 0;

  size_t total() const { return pathogenic + benign; }
};

// A comparison column beside the model, both on the cases that the column has a value for.
struct Comparison {
  std::string column;
  ClassCounts counts;
  Performance performance;
  Performance model;
  PairedTest test;  // the model's AUC less the column's
};

struct Stratum {
  std::string name;
  ClassCounts counts;
  Performance model;
  std::vector<Comparison> comparisons;  // one for each of the cases' comparison columns
};

struct Evaluation {
  Cases cases;
  Resampling resampling;
  Stratum overall;
  std::vector<Stratum> by_kind;       // only where kinds are pooled
  std::vector<Stratum> by_frequency;  // the bands that have cases
  // On the genes that have both classes. Its AUC and average precision are weighted means over them.
  Stratum within_genes;
  std::vector<Stratum> by_gene;  // those same genes, the largest first
  double gene_identity_auc = kUndefined;

  // For the caller to fill, if it wishes.
  std::vector<Importances> importances;
  Tally counts;
  std::vector<std::pair<std::string, std::string>> provenance;
};

Evaluation evaluate(Cases cases, const Resampling& resampling = {});

// docs/evaluation.md gives the keys.
std::string metrics_json(const Evaluation& evaluation);
// Adds sections, from the summary to the feature importance, and the counts and provenance if there are any.
void add_evaluation(Report& report, const Evaluation& evaluation);

}  // namespace metarnn
