// How well held-out predictions match the labels, trait by trait.
#pragma once

#include <unordered_map>

#include "eval/metrics.h"
#include "phenotype/held_out.h"

namespace metarnn::phenotype {

// Of one trait, or the mean over a group of traits. Each is the mean over the repeats.
struct TraitMetrics {
  std::string name;
  bool is_mean = false;
  size_t samples = 0;
  size_t positive = 0;
  Estimate auc;                  // of all folds' predictions together; a test set's has an interval
  double auc_sd = kUndefined;    // between the repeats
  double fold_auc = kUndefined;  // the mean of the folds' own AUCs
  double sensitivity = kUndefined;
  double specificity = kUndefined;
};

struct Stratum {
  std::string name;
  std::vector<uint32_t> samples;
};

struct MetricsTable {
  std::string stratum;
  ModelKind kind;
  std::vector<TraitMetrics> rows;  // the traits, then the groups
};

// All samples, and then those with each value of `column`.
std::vector<Stratum> make_strata(const Study& study, const std::string& column,
                                 const std::unordered_map<std::string, std::string>& values, Tally& counts);

// For each stratum, the recipe's own kind of model and then its parts.
std::vector<MetricsTable> assess(const Study& study, std::span<const HeldOut> repeats, const Recipe& recipe,
                                 std::span<const Stratum> strata);

// Those of `samples` that have a label for the trait.
struct TraitCases {
  TraitCases(const Study& study, std::span<const uint32_t> samples, size_t trait);
  std::vector<double> pick(std::span<const double> predictions) const;

  std::vector<uint8_t> labels;
  std::vector<size_t> places;  // in the arrays of HeldOut
};

}  // namespace metarnn::phenotype
