// A model's inputs: the common variants, each on its own, and then the pools of all the others.
#pragma once

#include <optional>
#include <span>

#include "phenotype/pooling.h"

namespace metarnn::phenotype {

// docs/phenotype.md describes each.
struct FeatureRules {
  size_t min_carriers = 30;
  bool pools = true;
  size_t min_pool_carriers = 1;
  std::optional<float> missing;  // nothing for the mean
};

struct Features {
  // These three are of the common variants, by identity.
  std::vector<std::string> identities;
  std::vector<std::string> names;
  std::vector<float> uncalled_values;
  std::vector<std::string> pools;  // sorted

  size_t size() const { return names.size() + pools.size(); }
  bool is_pool(size_t feature) const { return feature >= names.size(); }
  const std::string& name(size_t feature) const {
    return is_pool(feature) ? pools[feature - names.size()] : names[feature];
  }
};

// From the given samples alone.
Features choose_features(const PooledCalls& calls, std::span<const uint32_t> samples,
                         const FeatureRules& rules);

struct FeatureValue {
  uint32_t feature;
  float value;
};
// By feature, without the zeros.
using FeatureRow = std::vector<FeatureValue>;

// Turns a file's samples into rows. Both arguments must outlive it.
class Encoder {
 public:
  static constexpr uint32_t kNoFeature = -1;

  Encoder(const Features& features, const PooledCalls& calls);

  uint32_t feature_of(uint32_t variant) const { return feature_of_[variant]; }
  // A pool is 1 if the sample carries any of its variants. An uncalled one adds nothing to it.
  FeatureRow row(const SampleCalls& sample) const;
  std::vector<FeatureRow> rows(std::span<const uint32_t> samples) const;

 private:
  const Features& features_;
  const PooledCalls& calls_;
  std::vector<uint32_t> feature_of_;
};

// 0, 1, ... count - 1.
std::vector<uint32_t> all_samples(size_t count);

}  // namespace metarnn::phenotype
