#include "phenotype/model.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/error.h"
#include "core/text.h"

namespace metarnn::phenotype {
namespace {

// So many variants without one that the model can use are no accident.
constexpr size_t kMostAllUnused = 20;

void check_naming(const Model& model, const PooledCalls& calls) {
  if (calls.from_vcf != model.from_vcf) {
    reject(
        "{}: is {}, but the model was trained on {}, where variants have other names. Give it the same kind "
        "of file",
        calls.file, calls.from_vcf ? "a VCF" : "a table", model.from_vcf ? "a VCF" : "a table");
  }
  const std::unordered_set<std::string_view> known(model.contigs.begin(), model.contigs.end());
  if (!calls.contigs.empty() && !known.empty() &&
      std::ranges::none_of(calls.contigs,
                           [&](const std::string& contig) { return known.contains(contig); })) {
    reject(
        "{}: has none of the model's contigs: it has {}, and the model {}. If the reference is the same, "
        "rename them with bcftools annotate --rename-chrs",
        calls.file, quote(calls.contigs.front()), quote(model.contigs.front()));
  }
}

// Case may tell two genes apart, as in flies, or be a slip of typing. Only the user knows which.
void check_letter_case(const Model& model, const PooledCalls& calls) {
  const auto check = [&](const std::vector<std::string>& own, std::string PooledVariant::* field) {
    std::unordered_map<std::string, const std::string*> lacking;  // from the file, as the model spells them
    std::unordered_set<std::string_view> present;
    for (const PooledVariant& variant : calls.variants) present.insert(variant.*field);
    for (const std::string& name : own) {
      if (!present.contains(name)) lacking[to_lower(name)] = &name;
    }
    for (const PooledVariant& variant : calls.variants) {
      const auto alike = lacking.find(to_lower(variant.*field));
      if (alike != lacking.end() && !std::ranges::binary_search(own, variant.*field)) {
        reject("{}: has {}, where the model has {}. Spell it in the same letter case", calls.file,
               quote(variant.*field), quote(*alike->second));
      }
    }
  };
  check(model.features.identities, &PooledVariant::identity);
  check(model.features.pools, &PooledVariant::pool);
}

}  // namespace

ByKind model_logits(const Model& model, std::span<const FeatureRow> rows) {
  ByKind logits;
  if (!model.logistic.empty()) logits[ModelKind::logistic] = network_logits(model.logistic, rows);
  std::vector<double>& mean = logits[ModelKind::network];
  for (const WideDeep& network : model.networks) {
    const std::vector<double> own = network_logits(network, rows);
    mean.resize(own.size());
    for (size_t i = 0; i < own.size(); ++i) mean[i] += own[i] / static_cast<double>(model.networks.size());
  }
  add_average(logits);
  return logits;
}

void add_average(ByKind& logits) {
  const std::vector<double>& logistic = logits[ModelKind::logistic];
  const std::vector<double>& network = logits[ModelKind::network];
  for (size_t i = 0; i < std::min(logistic.size(), network.size()); ++i) {
    logits[ModelKind::average].push_back((logistic[i] + network[i]) / 2);
  }
}

void check_calls(const Model& model, const PooledCalls& calls, Tally& counts) {
  check_naming(model, calls);
  check_letter_case(model, calls);
  const Encoder encoder(model.features, calls);
  const auto is_common = [&](uint32_t variant) {
    return !model.features.is_pool(encoder.feature_of(variant));
  };
  std::vector<bool> carried(calls.variants.size());
  size_t incomplete = 0;
  for (const SampleCalls& sample : calls.samples) {
    for (const uint32_t variant : sample.carried) carried[variant] = true;
    incomplete += std::ranges::any_of(sample.uncalled, is_common) ? 1 : 0;
  }
  size_t common = 0;
  size_t pooled = 0;
  size_t unused = 0;
  for (uint32_t variant = 0; variant < carried.size(); ++variant) {
    if (!carried[variant]) continue;
    ++(encoder.feature_of(variant) == Encoder::kNoFeature ? unused : is_common(variant) ? common : pooled);
  }
  if (common + pooled == 0 && unused > kMostAllUnused) {
    reject("{}: the model can use none of its {} variants, such as {}. The model's own are named like {}",
           calls.file, with_commas(unused), quote(calls.variants.front().name),
           quote(model.features.name(0)));
  }
  counts.add("samples", calls.samples.size());
  counts.add_if_any("samples with no call at a variant that is a feature", incomplete);
  counts.add("variants that are features", common);
  counts.add("variants in pools", pooled);
  counts.add_if_any("variants unused: in none of the model's pools", unused);
}

}  // namespace metarnn::phenotype
