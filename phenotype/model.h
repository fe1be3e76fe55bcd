// A trained model of several traits, and its predictions.
#pragma once

#include <array>
#include <cmath>

#include "phenotype/network.h"
#include "phenotype/recipe.h"

namespace metarnn::phenotype {

// Numbers for each kind of model that there is; empty for the others.
class ByKind {
 public:
  std::vector<double>& operator[](ModelKind kind) { return values_[static_cast<size_t>(kind)]; }
  const std::vector<double>& operator[](ModelKind kind) const { return values_[static_cast<size_t>(kind)]; }

 private:
  std::array<std::vector<double>, 3> values_;
};

struct Model {
  Recipe recipe;
  std::vector<std::string> traits;
  Features features;
  WideDeep logistic;               // one layer, or none
  std::vector<double> logistic_c;  // as chosen for each trait
  std::vector<WideDeep> networks;  // one for each inner fold, or none; their logits are averaged
  ByKind thresholds;               // for each trait, the least probability that is called positive
  // Of the calls that it was trained on.
  bool from_vcf = false;
  std::vector<std::string> contigs;
  std::vector<uint64_t> fingerprints;  // sorted
};

inline double probability(double logit) {
  return 1 / (1 + std::exp(-logit));
}

// [row * traits + trait]
ByKind model_logits(const Model& model, std::span<const FeatureRow> rows);
// Sets the average, if `logits` has both of its parts.
void add_average(ByKind& logits);

// Refuses calls whose variants are named in another way than the model's: they would all pass for new ones.
// Counts how the rest are used.
void check_calls(const Model& model, const PooledCalls& calls, Tally& counts);

}  // namespace metarnn::phenotype
