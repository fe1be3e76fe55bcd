#include "phenotype/prediction.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "core/progress.h"
#include "core/text.h"

namespace metarnn::phenotype {
namespace {

// In log odds. A smaller effect is not listed.
constexpr double kLeastEffect = 0.1;
constexpr size_t kSamplesAtOnce = 256;

class Predictor {
 public:
  Predictor(const Model& model, const PooledCalls& calls)
      : model_(model), calls_(calls), encoder_(model.features, calls) {}

  struct Lines {
    std::string probabilities;
    std::string calls;
  };

  Lines predict(const SampleCalls& sample, bool explain) const {
    // The sample's row, and then that row without each of its features in turn.
    std::vector<FeatureRow> rows{encoder_.row(sample)};
    std::vector<std::string> causes;
    for (size_t i = 0; explain && i < rows.front().size(); ++i) {
      std::string cause = carried_text(sample, rows.front()[i].feature);
      if (cause.empty()) continue;
      causes.push_back(std::move(cause));
      FeatureRow without = rows.front();
      without.erase(without.begin() + static_cast<ptrdiff_t>(i));
      rows.push_back(std::move(without));
    }
    const std::vector<double> logits = model_logits(model_, rows)[model_.recipe.kind];
    const size_t traits = model_.traits.size();
    std::vector<double> probabilities(traits);
    std::ranges::transform(std::span(logits).first(traits), probabilities.begin(), probability);
    Lines lines{trait_row(sample.name, probabilities)};
    if (!explain) return lines;

    std::vector<uint32_t> uncalled;
    for (const uint32_t variant : sample.uncalled) {
      if (!model_.features.is_pool(encoder_.feature_of(variant))) uncalled.push_back(variant);
    }
    const std::vector<double> possible = possible_logits(sample, uncalled);
    for (size_t trait = 0; trait < traits; ++trait) {
      std::vector<double> effects;
      for (size_t row = 1; row < rows.size(); ++row)
        effects.push_back(logits[trait] - logits[row * traits + trait]);
      const double threshold = model_.thresholds[model_.recipe.kind][trait];
      const bool positive = probabilities[trait] >= threshold;
      bool settled = true;
      for (size_t at = trait; at < possible.size(); at += traits)
        settled = settled && (probability(possible[at]) >= threshold) == positive;
      lines.calls += fmt::format("{}\t{}\t{:.6g}\t{:.6g}\t{}\t{}\t{}\n", text_cell(sample.name),
                                 text_cell(model_.traits[trait]), probabilities[trait], threshold,
                                 settled ? text_cell(call_word(positive)) : "NA", uncalled.size(),
                                 text_cell(effects_text(causes, effects)));
    }
    return lines;
  }

 private:
  // [cases, traits]: if the sample carries none of its uncalled variants, and if it carries any one of them.
  std::vector<double> possible_logits(const SampleCalls& sample, std::span<const uint32_t> uncalled) const {
    if (uncalled.empty()) return {};
    SampleCalls known{.carried = sample.carried};
    std::vector<FeatureRow> rows{encoder_.row(known)};
    known.carried.emplace_back();
    for (const uint32_t variant : uncalled) {
      known.carried.back() = variant;
      rows.push_back(encoder_.row(known));
    }
    return model_logits(model_, rows)[model_.recipe.kind];
  }

  std::string call_word(bool positive) const {
    const std::vector<std::string>& words =
        positive ? model_.recipe.words.positive : model_.recipe.words.negative;
    return !words.empty() ? words.front() : positive ? "positive" : "negative";
  }

  // The sample's variants that make up a feature; empty if its value only stands in for a missing call.
  std::string carried_text(const SampleCalls& sample, uint32_t feature) const {
    std::vector<std::string> names;
    for (const uint32_t variant : sample.carried) {
      if (encoder_.feature_of(variant) == feature) names.push_back(calls_.variants[variant].name);
    }
    return join(names, " & ") +
           (model_.features.is_pool(feature) ? " in " + model_.features.name(feature) : "");
  }

  static std::string effects_text(std::span<const std::string> causes, std::span<const double> effects) {
    std::vector<uint32_t> order = all_samples(causes.size());
    std::erase_if(order, [&](uint32_t i) { return std::abs(effects[i]) < kLeastEffect; });
    std::ranges::stable_sort(order, std::greater(), [&](uint32_t i) { return effects[i]; });
    std::vector<std::string> parts;
    parts.reserve(order.size());
    for (const uint32_t i : order) parts.push_back(fmt::format("{} ({:+.2f})", causes[i], effects[i]));
    return parts.empty() ? "." : join(parts, "; ");
  }

  const Model& model_;
  const PooledCalls& calls_;
  Encoder encoder_;
};

}  // namespace

std::string trait_header(std::string_view first, std::span<const std::string> traits) {
  std::string line(first);
  for (const std::string& trait : traits) (line += '\t') += text_cell(trait);
  return line + '\n';
}

std::string trait_row(std::string_view first, std::span<const double> values, int digits) {
  std::string line = text_cell(first);
  for (const double value : values) line += fmt::format("\t{:.{}g}", value, digits);
  return line + '\n';
}

void write_predictions(const Model& model, const PooledCalls& calls, TextWriter& table,
                       TextWriter* call_table) {
  table.write(trait_header("sample", model.traits));
  if (call_table != nullptr)
    call_table->write("sample\ttrait\tprobability\tthreshold\tcall\tuncalled\tvariants\n");
  const Predictor predictor(model, calls);
  Progress progress("Predicting", calls.samples.size(), "samples");
  for (size_t first = 0; first < calls.samples.size(); first += kSamplesAtOnce) {
    std::vector<Predictor::Lines> batch(std::min(kSamplesAtOnce, calls.samples.size() - first));
    tbb::parallel_for(size_t{0}, batch.size(), [&](size_t i) {
      batch[i] = predictor.predict(calls.samples[first + i], call_table != nullptr);
    });
    for (const Predictor::Lines& lines : batch) {
      table.write(lines.probabilities);
      if (call_table != nullptr) call_table->write(lines.calls);
    }
    progress.advance(batch.size());
  }
}

std::string coefficients_text(const Model& model) {
  constexpr int kDigits = 8;
  const auto& [weight, bias] = model.logistic.front();
  std::vector<double> values(bias.begin(), bias.end());
  std::string text = trait_header("feature", model.traits) + trait_row("(intercept)", values, kDigits);
  const size_t features = model.features.size();
  for (size_t feature = 0; feature < features; ++feature) {
    for (size_t trait = 0; trait < values.size(); ++trait) values[trait] = weight[trait * features + feature];
    text += trait_row(model.features.name(feature), values, kDigits);
  }
  return text;
}

}  // namespace metarnn::phenotype
