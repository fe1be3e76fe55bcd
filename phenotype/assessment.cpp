#include "phenotype/assessment.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/text.h"

namespace metarnn::phenotype {
namespace {

constexpr size_t kMostStrata = 100;

// A trait's metrics, with the AUCs from which a group's spread is worked out.
struct Measured {
  TraitMetrics metrics;
  std::vector<double> repeat_aucs;
};

// Of the folds that have both classes.
std::vector<double> fold_aucs(const Study& study, const Stratum& stratum, size_t trait, const HeldOut& repeat,
                              ModelKind kind) {
  std::map<uint32_t, std::vector<uint32_t>> folds;
  for (const uint32_t sample : stratum.samples) folds[repeat.fold[sample]].push_back(sample);
  std::vector<double> aucs;
  for (const auto& [fold, samples] : folds) {
    const TraitCases cases(study, samples, trait);
    const double area = auc(cases.labels, cases.pick(repeat.probabilities[kind]));
    if (!std::isnan(area)) aucs.push_back(area);
  }
  return aucs;
}

Measured measure(const Study& study, const Stratum& stratum, size_t trait, std::span<const HeldOut> repeats,
                 ModelKind kind) {
  const TraitCases cases(study, stratum.samples, trait);
  Measured result{{.name = study.traits[trait],
                   .samples = cases.labels.size(),
                   .positive = static_cast<size_t>(std::ranges::count(cases.labels, 1))}};
  std::vector<double> of_folds;
  std::vector<double> sensitivities;
  std::vector<double> specificities;
  for (const HeldOut& repeat : repeats) {
    result.repeat_aucs.push_back(auc(cases.labels, cases.pick(repeat.probabilities[kind])));
    std::ranges::copy(fold_aucs(study, stratum, trait, repeat, kind), std::back_inserter(of_folds));
    const std::vector<double> margins = cases.pick(repeat.margins[kind]);
    sensitivities.push_back(sensitivity(cases.labels, margins, 0));
    specificities.push_back(specificity(cases.labels, margins, 0));
  }
  TraitMetrics& metrics = result.metrics;
  // The folds' models share their data, so resampling their predictions would give too narrow an interval.
  if (std::ranges::max(repeats.front().fold) == 0) {
    metrics.auc = bootstrap(cases.labels, cases.pick(repeats.front().probabilities[kind])).auc;
  } else {
    metrics.auc.value = mean(result.repeat_aucs);
    metrics.auc_sd = std::sqrt(sample_variance(result.repeat_aucs));
    metrics.fold_auc = mean(of_folds);
  }
  metrics.sensitivity = mean(sensitivities);
  metrics.specificity = mean(specificities);
  return result;
}

// Undefined if any of its traits is: a mean of fewer would not be comparable.
TraitMetrics group_mean(const TraitGroup& group, std::span<const Measured> traits) {
  const auto over_traits = [&](const auto& value) {
    std::vector<double> values;
    for (const Measured& trait : traits) {
      if (std::ranges::count(group.traits, trait.metrics.name) > 0) values.push_back(value(trait));
    }
    return mean(values);
  };
  std::vector<double> repeat_aucs(traits.front().repeat_aucs.size());
  for (size_t i = 0; i < repeat_aucs.size(); ++i) {
    repeat_aucs[i] = over_traits([&](const Measured& trait) { return trait.repeat_aucs[i]; });
  }
  return {.name = "mean_" + group.name,
          .is_mean = true,
          .auc = {mean(repeat_aucs)},
          .auc_sd = std::sqrt(sample_variance(repeat_aucs)),
          .fold_auc = over_traits([](const Measured& trait) { return trait.metrics.fold_auc; }),
          .sensitivity = over_traits([](const Measured& trait) { return trait.metrics.sensitivity; }),
          .specificity = over_traits([](const Measured& trait) { return trait.metrics.specificity; })};
}

}  // namespace

TraitCases::TraitCases(const Study& study, std::span<const uint32_t> samples, size_t trait) {
  for (const uint32_t sample : samples) {
    if (study.labels[sample][trait] == TraitLabel::unknown) continue;
    labels.push_back(study.labels[sample][trait] == TraitLabel::positive ? 1 : 0);
    places.push_back(sample * study.traits.size() + trait);
  }
}

std::vector<double> TraitCases::pick(std::span<const double> predictions) const {
  std::vector<double> picked(places.size());
  std::ranges::transform(places, picked.begin(), [&](size_t place) { return predictions[place]; });
  return picked;
}

std::vector<Stratum> make_strata(const Study& study, const std::string& column,
                                 const std::unordered_map<std::string, std::string>& values, Tally& counts) {
  std::vector<Stratum> strata{{"all", all_samples(study.size())}};
  if (column.empty()) return strata;
  std::map<std::string, std::vector<uint32_t>> members;
  for (uint32_t sample = 0; sample < study.size(); ++sample) {
    if (const auto value = values.find(study.calls.samples[sample].name); value != values.end()) {
      members[value->second].push_back(sample);
    } else {
      counts.add("samples in no stratum");
    }
  }
  if (members.empty() || members.size() > kMostStrata) {
    reject("--by {}: it has {} values among the labelled samples, and must have 1 to {}", quote(column),
           members.size(), kMostStrata);
  }
  for (auto& [value, samples] : members)
    strata.push_back({fmt::format("{}={}", column, value), std::move(samples)});
  return strata;
}

std::vector<MetricsTable> assess(const Study& study, std::span<const HeldOut> repeats, const Recipe& recipe,
                                 std::span<const Stratum> strata) {
  std::vector<ModelKind> kinds = parts_of(recipe.kind);
  std::ranges::rotate(kinds, kinds.end() - 1);
  std::vector<MetricsTable> tables;
  for (const Stratum& stratum : strata) {
    for (const ModelKind kind : kinds) {
      MetricsTable& table = tables.emplace_back(MetricsTable{stratum.name, kind});
      std::vector<Measured> traits;
      for (size_t trait = 0; trait < study.traits.size(); ++trait) {
        table.rows.push_back(traits.emplace_back(measure(study, stratum, trait, repeats, kind)).metrics);
      }
      for (const TraitGroup& group : recipe.groups) table.rows.push_back(group_mean(group, traits));
    }
  }
  return tables;
}

}  // namespace metarnn::phenotype
