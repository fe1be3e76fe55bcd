#include "phenotype/features.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace metarnn::phenotype {
namespace {

std::optional<uint32_t> find_sorted(const std::vector<std::string>& names, const std::string& name) {
  const auto found = std::ranges::lower_bound(names, name);
  return found != names.end() && *found == name ? std::optional<uint32_t>(found - names.begin())
                                                : std::nullopt;
}

}  // namespace

Features choose_features(const PooledCalls& calls, std::span<const uint32_t> samples,
                         const FeatureRules& rules) {
  std::vector<uint32_t> carriers(calls.variants.size());
  std::vector<uint32_t> uncalled(calls.variants.size());
  for (const uint32_t sample : samples) {
    for (const uint32_t variant : calls.samples[sample].carried) ++carriers[variant];
    for (const uint32_t variant : calls.samples[sample].uncalled) ++uncalled[variant];
  }
  Features features;
  for (size_t variant = 0; variant < carriers.size(); ++variant) {
    if (carriers[variant] < rules.min_carriers) continue;
    features.identities.push_back(calls.variants[variant].identity);
    features.names.push_back(calls.variants[variant].name);
    features.uncalled_values.push_back(rules.missing.value_or(
        static_cast<float>(carriers[variant]) / static_cast<float>(samples.size() - uncalled[variant])));
  }
  if (!rules.pools) return features;

  struct Carriers {
    size_t count = 0;
    std::optional<uint32_t> last;
  };
  std::map<std::string_view, Carriers> pools;
  for (const uint32_t sample : samples) {
    for (const uint32_t variant : calls.samples[sample].carried) {
      if (carriers[variant] >= rules.min_carriers || calls.variants[variant].pool.empty()) continue;
      Carriers& pool = pools[calls.variants[variant].pool];
      if (pool.last != sample) pool = {pool.count + 1, sample};
    }
  }
  for (const auto& [name, pool] : pools) {
    if (pool.count >= rules.min_pool_carriers) features.pools.emplace_back(name);
  }
  return features;
}

Encoder::Encoder(const Features& features, const PooledCalls& calls) : features_(features), calls_(calls) {
  for (const PooledVariant& variant : calls.variants) {
    if (const auto own = find_sorted(features.identities, variant.identity)) {
      feature_of_.push_back(*own);
    } else {
      const auto pool = find_sorted(features.pools, variant.pool);
      feature_of_.push_back(pool ? features.names.size() + *pool : kNoFeature);
    }
  }
}

FeatureRow Encoder::row(const SampleCalls& sample) const {
  FeatureRow row;
  for (const uint32_t variant : sample.carried) {
    if (feature_of_[variant] != kNoFeature) row.push_back({feature_of_[variant], 1});
  }
  for (const uint32_t variant : sample.uncalled) {
    const uint32_t feature = feature_of_[variant];
    if (!features_.is_pool(feature) && features_.uncalled_values[feature] != 0) {
      row.push_back({feature, features_.uncalled_values[feature]});
    }
  }
  std::ranges::sort(row, {}, &FeatureValue::feature);
  row.erase(std::ranges::unique(row, {}, &FeatureValue::feature).begin(), row.end());
  return row;
}

std::vector<FeatureRow> Encoder::rows(std::span<const uint32_t> samples) const {
  std::vector<FeatureRow> result;
  result.reserve(samples.size());
  for (const uint32_t sample : samples) result.push_back(row(calls_.samples[sample]));
  return result;
}

std::vector<uint32_t> all_samples(size_t count) {
  std::vector<uint32_t> samples(count);
  std::iota(samples.begin(), samples.end(), 0);
  return samples;
}

}  // namespace metarnn::phenotype
