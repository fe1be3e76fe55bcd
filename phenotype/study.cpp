#include "phenotype/study.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "core/error.h"
#include "core/text.h"

namespace metarnn::phenotype {
namespace {

// Of each class of a trait. With fewer, cross-validation cannot choose a penalty or a threshold.
constexpr size_t kFewestLabels = 10;

// Indexed by label.
std::array<size_t, 3> count_labels(const Study& study, std::span<const uint32_t> samples, size_t trait) {
  std::array<size_t, 3> counts{};
  for (const uint32_t sample : samples) ++counts[static_cast<size_t>(study.labels[sample][trait])];
  return counts;
}

}  // namespace

Study match_samples(PooledCalls calls, const TraitTable& table, Tally& counts) {
  std::unordered_map<std::string_view, const LabelRow*> labelled;
  for (size_t i = 0; i < table.samples.size(); ++i) {
    const LabelRow& row = table.labels[i];
    if (std::ranges::count(row, TraitLabel::unknown) < std::ssize(row)) labelled[table.samples[i]] = &row;
  }
  const std::string example = calls.samples.front().name;
  counts.add_if_any("samples left out: no label",
                    std::erase_if(calls.samples, [&](const SampleCalls& sample) {
                      return !labelled.contains(sample.name);
                    }));
  counts.add_if_any("samples left out: labelled, but not among the calls",
                    labelled.size() - calls.samples.size());
  if (calls.samples.empty()) {
    reject("{}: has a label for none of the samples of {}, such as {}. The names must match exactly",
           table.file, calls.file, quote(example));
  }
  std::ranges::sort(calls.samples, {}, &SampleCalls::name);
  Study study{std::move(calls), {}, table.traits, table.file};
  for (const SampleCalls& sample : study.calls.samples) study.labels.push_back(*labelled.at(sample.name));
  return study;
}

void check_trainable(const Study& study, const Recipe& recipe) {
  const std::vector<uint32_t> samples = all_samples(study.size());
  for (size_t trait = 0; trait < study.traits.size(); ++trait) {
    const auto [negative, positive, unknown] = count_labels(study, samples, trait);
    if (std::min(negative, positive) < kFewestLabels) {
      reject(
          "{}: {} has {} positive and {} negative samples with calls, and needs {} of each. List the others "
          "under `traits` in the config",
          study.labels_file, quote(study.traits[trait]), positive, negative, kFewestLabels);
    }
  }
  for (const TraitGroup& group : recipe.groups) {
    for (const std::string& trait : group.traits) {
      if (std::ranges::count(study.traits, trait) == 0) {
        reject("trait_groups.{} names {}, which is not among the traits: {}.{}", group.name, quote(trait),
               join(study.traits, ", "), suggestion(trait, study.traits));
      }
    }
  }
  const auto is_pooled = [](const PooledVariant& variant) { return !variant.pool.empty(); };
  if (recipe.features.pools && std::ranges::none_of(study.calls.variants, is_pooled)) {
    reject(
        "{}: no variant has both a gene and a class, so none can be pooled. See `genes` and `classes` in the "
        "config, or set features.pools to false",
        study.calls.file);
  }
}

std::vector<uint32_t> draw_folds(const Study& study, std::span<const uint32_t> samples, size_t folds,
                                 Random& random) {
  // Samples are sorted by their labels, of the trait with the smallest class first, and dealt out in turn.
  std::vector<std::pair<size_t, size_t>> traits;
  for (size_t trait = 0; trait < study.traits.size(); ++trait) {
    const auto [negative, positive, unknown] = count_labels(study, samples, trait);
    traits.emplace_back(std::min(negative, positive), trait);
  }
  std::ranges::sort(traits);
  std::vector<uint32_t> order = all_samples(samples.size());
  random.shuffle(order);
  std::ranges::stable_sort(order, [&](uint32_t a, uint32_t b) {
    const LabelRow& first = study.labels[samples[a]];
    const LabelRow& second = study.labels[samples[b]];
    for (const auto& [smallest_class, trait] : traits) {
      if (first[trait] != second[trait]) return first[trait] < second[trait];
    }
    return false;
  });
  std::vector<uint32_t> fold(samples.size());
  for (size_t i = 0; i < order.size(); ++i) fold[order[i]] = i % folds;
  return fold;
}

}  // namespace metarnn::phenotype
