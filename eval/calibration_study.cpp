#include "eval/calibration_study.h"

#include <algorithm>
#include <functional>

#include "core/error.h"
#include "core/io/store_column.h"
#include "core/model/model_origin.h"
#include "core/text.h"
#include "eval/cases.h"

namespace metarnn {
namespace {

// A population sample is scored this many variants at a time, since only its scores are kept.
constexpr size_t kPopulationBatch = 20'000;

struct ScoreSource {
  std::string name;
  ScoreOrigin origin;
  VariantKind kind;
  Preprocessing preprocessing;
  std::function<std::vector<Code>(const Dataset&)> score;
};

void require_usable(const ScoreSource& source, const CalibrationOptions& options) {
  if (options.rule == TranscriptRule::all) {
    reject("a calibration needs one score for each variant. Use --transcripts max or canonical");
  }
  source.origin.require_rule(options.rule);
  if (source.origin.column.uses_frequency && !options.allow_frequency) {
    reject(
        "{} uses allele frequency, which the ACMG rules count separately (BA1, BS1, PM2), so its PP3 and BP4 "
        "would count it twice. Calibrate a frequency-free model, such as one from configs/clinical.yaml, or "
        "give --allow-frequency",
        source.name);
  }
}

// Calls take(window, type, code) for each variant that has a type and a score.
void for_each_score(const Dataset& dataset, const ScoreSource& source, TranscriptRule rule, Tally& counts,
                    const std::function<void(size_t, ChangeType, Code)>& take) {
  const std::vector<Code> codes = source.score(dataset);
  for (const size_t window : choose_windows(dataset, codes, source.origin.column, rule)) {
    const std::optional<ChangeType> type = change_type(dataset.variants[window]);
    if (!type) {
      counts.add("left out: a multi-base substitution, which has no prior");
    } else if (codes[window] == kMissingCode) {
      counts.add("left out: no value in the column");
    } else {
      take(window, *type, codes[window]);
    }
  }
}

using CodesByType = std::array<LabelledCodes, 3>;

void add_population(const Store& store, const ScoreSource& source, const CalibrationOptions& options,
                    CodesByType& codes, CalibrationStudy& study) {
  VariantList sample = read_variants(options.population, store.assembly());
  if (!sample.assembly) sample.assembly = options.labels.assembly;
  std::ranges::sort(sample.labels);
  Tally counts = sample.counts;
  const auto repeats = std::ranges::unique(sample.labels);
  counts.add_if_any("skipped: repeat of an earlier allele", repeats.size());
  sample.labels.erase(repeats.begin(), repeats.end());
  const double highest = options.labels.frequency.limit();
  size_t used = 0;
  for (size_t first = 0; first < sample.labels.size(); first += kPopulationBatch) {
    const auto batch =
        std::span(sample.labels).subspan(first, std::min(kPopulationBatch, sample.labels.size() - first));
    const BuiltDataset built = build_dataset(
        store, source.preprocessing, VariantList{sample.name, sample.assembly, {batch.begin(), batch.end()}},
        {source.kind, windows_for(options.rule)});
    counts.add(built.counts);
    for_each_score(built.dataset, source, options.rule, counts,
                   [&](size_t window, ChangeType type, Code code) {
                     if (built.dataset.frequencies[window] > highest)
                       return counts.add("skipped: above the highest frequency");
                     codes[static_cast<size_t>(type)].population.push_back(code);
                     ++used;
                   });
  }
  if (used == 0) {
    reject("{}: has no rare variant that {} scores. Check its assembly, and that it holds coding variants",
           sample.name, source.name);
  }
  for (const auto& [reason, count] : counts.entries()) study.counts.add("population, " + reason, count);
  for (const ChangeType type : change_types(source.kind)) {
    study.counts.add(fmt::format("{} variants of the population", name(type)),
                     codes[static_cast<size_t>(type)].population.size());
  }
  study.provenance.add_input(options.population, sample.checksum);
}

CalibrationStudy calibrate(const Store& store, const ScoreSource& source, const BuiltDataset& labelled,
                           const CalibrationOptions& options) {
  CalibrationStudy study{{source.origin, source.kind, options.rule, source.origin.column.uses_frequency},
                         {},
                         labelled.counts,
                         labelled.provenance};
  CodesByType codes;
  for_each_score(
      labelled.dataset, source, options.rule, study.counts, [&](size_t window, ChangeType type, Code code) {
        LabelledCodes& of_type = codes[static_cast<size_t>(type)];
        (labelled.dataset.labels[window] == 1 ? of_type.pathogenic : of_type.benign).push_back(code);
      });
  if (!options.population.empty()) add_population(store, source, options, codes, study);

  std::vector<std::string> shortfalls;
  for (const ChangeType type : change_types(source.kind)) {
    LabelledCodes& of_type = codes[static_cast<size_t>(type)];
    const size_t labels = of_type.pathogenic.size() + of_type.benign.size();
    if (labels < kLabelsInWindow || of_type.pathogenic.empty() || of_type.benign.empty()) {
      study.counts.add(fmt::format("left out: too few {} labels to calibrate", name(type)), labels);
      shortfalls.push_back(fmt::format("{} pathogenic and {} benign {} variants", of_type.pathogenic.size(),
                                       of_type.benign.size(), name(type)));
      continue;
    }
    LocalEvidence evidence = fit_thresholds(of_type, source.origin.column.low_is_damaging,
                                            options.prior(type), options.resampling);
    study.calibration.of(type) = evidence.thresholds;
    study.types.push_back({type, std::move(of_type), std::move(evidence.curve)});
  }
  if (study.types.empty()) {
    reject(
        "{}: leaves {} to calibrate {} on. It takes both classes and {} in all, and thousands for strong "
        "evidence",
        options.labels.labels.string(), join(shortfalls, ", and "), source.name, kLabelsInWindow);
  }
  return study;
}

}  // namespace

CalibrationStudy calibrate_model(const Store& store, const LoadedModel& model,
                                 const CalibrationOptions& options) {
  const ScoreSource source{
      model.name, model_origin(model.model), model.kind(), model.model.preprocessing,
      [&](const Dataset& dataset) { return round_scores(score_windows(*model.scorer, dataset.windows)); }};
  require_usable(source, options);
  return calibrate(store, source, build_unseen(store, model, options.labels, options.rule), options);
}

CalibrationStudy calibrate_column(const Store& store, const std::string& column,
                                  const CalibrationOptions& options) {
  const ScoreOrigin origin = require_column(store, column);
  const Column& stored = origin.column;
  if (stored.is_frequency)
    reject("{} is an allele frequency, and PP3 and BP4 are for predictions", quote(column));
  const ScoreSource source{quote(column), origin, VariantKind::snv, {}, [&](const Dataset& dataset) {
                             return column_codes(dataset, stored);
                           }};
  require_usable(source, options);
  return calibrate(
      store, source,
      build_dataset(store, source.preprocessing, options.labels, {source.kind, windows_for(options.rule)}),
      options);
}

}  // namespace metarnn
