#include "core/io/calibration_file.h"

#include <limits>

#include "core/error.h"
#include "core/io/config.h"
#include "core/text.h"
#include "core/version.h"

namespace metarnn {
namespace {

using Levels = decltype(Thresholds::pp3);
constexpr std::string_view kWithheld = "withheld";
constexpr int64_t kLargestInteger = std::numeric_limits<int32_t>::max();

std::string format_name() {
  return fmt::format("metarnn {}", kCalibrationFormat.name);
}

std::string levels_yaml(const Calibration& calibration, std::string_view criterion, const Levels& levels,
                        bool upwards) {
  std::string yaml = fmt::format("    {}:  # scores at or {}\n", criterion, upwards ? "above" : "below");
  for (size_t strength = 0; strength < levels.size(); ++strength) {
    yaml += fmt::format("      {}: {}\n", kStrengths[strength],
                        levels[strength] ? calibration.threshold_text(*levels[strength]) : kWithheld);
  }
  return yaml;
}

// `outwards` is 1 where stronger levels lie at higher codes, and -1 where at lower.
Levels read_levels(const Config& section, const Column& column, int outwards) {
  section.allow_only({kStrengths[0], kStrengths[1], kStrengths[2], kStrengths[3]});
  Levels levels;
  for (size_t strength = 0; strength < levels.size(); ++strength) {
    const Config& entry = section.require(kStrengths[strength]);
    if (equals_ignoring_case(entry.text(), kWithheld)) continue;
    levels[strength] = column.encode(entry.number(column.low, column.high));
    if (strength == 0) continue;
    if (!levels[strength - 1]) entry.reject("is given although a weaker level is withheld");
    if (outwards * (*levels[strength] - *levels[strength - 1]) < 0) {
      entry.reject(fmt::format("is easier to meet than `{}`", kStrengths[strength - 1]));
    }
  }
  return levels;
}

Thresholds read_thresholds(const Config& section, const Column& column) {
  section.allow_only({"prior", "pathogenic_labels", "benign_labels", "PP3", "BP4"});
  const int damaging = column.low_is_damaging ? -1 : 1;
  const Thresholds thresholds{
      .prior = section.require("prior").number(0, 1),
      .pp3 = read_levels(section.require("PP3"), column, damaging),
      .bp4 = read_levels(section.require("BP4"), column, -damaging),
      .pathogenic = static_cast<uint64_t>(section.require("pathogenic_labels").integer(0, kLargestInteger)),
      .benign = static_cast<uint64_t>(section.require("benign_labels").integer(0, kLargestInteger))};
  if (thresholds.pp3[0] && thresholds.bp4[0] && damaging * (*thresholds.pp3[0] - *thresholds.bp4[0]) <= 0) {
    section.reject("lets one score meet both PP3 and BP4");
  }
  return thresholds;
}

ScoreOrigin read_origin(const Config& section) {
  section.allow_only({"model_checksum", "column", "range", "damaging"});
  const Config* model = section.find("model_checksum");
  const Config* column = section.find("column");
  if ((model == nullptr) == (column == nullptr))
    section.reject("must have either `model_checksum` or `column`");
  ScoreOrigin origin;
  if (model != nullptr) {
    section.allow_only({"model_checksum"});
    origin.model_checksum = model->text();
    return origin;
  }
  origin.column.name = column->text();
  const std::vector<Config> range = section.require("range").items();
  if (range.size() != 2 || range[0].number() >= range[1].number()) {
    section.require("range").reject("must be [low, high]");
  }
  origin.column.low = range[0].number();
  origin.column.high = range[1].number();
  const Config& damaging = section.require("damaging");
  if (damaging.text() != "low" && damaging.text() != "high") damaging.reject("must be `low` or `high`");
  origin.column.low_is_damaging = damaging.text() == "low";
  return origin;
}

void require_calibration_format(const Config& file, const Path& path) {
  const Config* format = file.is_map() ? file.find("format") : nullptr;
  if (format == nullptr || format->text() != format_name()) {
    reject("{}: is not a calibration file. `metarnn calibrate` writes one", path.string());
  }
  const int64_t version = file.require("format_version").integer(1, kLargestInteger);
  if (version > kCalibrationFormat.version) {
    reject("{}: has calibration format {}, and this metarnn reads up to {}. Upgrade metarnn", path.string(),
           version, kCalibrationFormat.version);
  }
}

}  // namespace

std::string calibration_yaml(const Calibration& calibration, const Provenance& provenance) {
  const Column& column = calibration.origin.column;
  std::string yaml = fmt::format(
      "# ACMG/AMP thresholds, for `metarnn annotate --calibration`.\nformat: {}\nformat_version: {}\n",
      format_name(), kCalibrationFormat.version);
  yaml += fmt::format("provenance:\n  program_version: {}\n  command: {}\n  source: {}\n  inputs:\n",
                      yaml_string(program_version()), yaml_string(provenance.command),
                      yaml_string(provenance.source));
  for (const std::string& input : provenance.inputs) yaml += fmt::format("    - {}\n", yaml_string(input));
  if (calibration.origin.model_checksum.empty()) {
    yaml +=
        fmt::format("scores:\n  column: {}\n  range: [{}, {}]\n  damaging: {}\n", yaml_string(column.name),
                    column.low, column.high, column.low_is_damaging ? "low" : "high");
  } else {
    yaml += fmt::format("scores:\n  model_checksum: {}\n", yaml_string(calibration.origin.model_checksum));
  }
  yaml += fmt::format("kind: {}\ntranscripts: {}\nfrequency_allowed: {}\nthresholds:\n",
                      name(calibration.kind), name(calibration.rule), calibration.frequency_allowed);
  for (const ChangeType type : change_types(calibration.kind)) {
    const std::optional<Thresholds>& thresholds = calibration.of(type);
    if (!thresholds) continue;
    yaml += fmt::format("  {}:\n    prior: {}\n    pathogenic_labels: {}\n    benign_labels: {}\n",
                        name(type), thresholds->prior, thresholds->pathogenic, thresholds->benign);
    yaml += levels_yaml(calibration, "PP3", thresholds->pp3, !column.low_is_damaging);
    yaml += levels_yaml(calibration, "BP4", thresholds->bp4, column.low_is_damaging);
  }
  return yaml;
}

Calibration read_calibration(const Path& path) {
  const Config file = Config::load(path);
  require_calibration_format(file, path);
  file.allow_only({"format", "format_version", "provenance", "scores", "kind", "transcripts",
                   "frequency_allowed", "thresholds"});
  Calibration calibration;
  calibration.origin = read_origin(file.require("scores"));
  const std::optional<VariantKind> kind = parse_variant_kind(file.require("kind").text());
  if (!kind) file.require("kind").reject("must be `snv` or `indel`");
  calibration.kind = *kind;
  const std::optional<TranscriptRule> rule = parse_transcript_rule(file.require("transcripts").text());
  if (!rule || rule == TranscriptRule::all)
    file.require("transcripts").reject("must be `max` or `canonical`");
  calibration.rule = *rule;
  calibration.frequency_allowed = file.require("frequency_allowed").boolean();
  calibration.origin.column.uses_frequency = calibration.frequency_allowed;

  const Config& thresholds = file.require("thresholds");
  if (calibration.kind == VariantKind::snv) {
    thresholds.allow_only({name(ChangeType::missense)});
  } else {
    thresholds.allow_only({name(ChangeType::deletion), name(ChangeType::insertion)});
  }
  for (const ChangeType type : change_types(calibration.kind)) {
    if (const Config* section = thresholds.find(name(type))) {
      calibration.of(type) = read_thresholds(*section, calibration.origin.column);
    }
  }
  return calibration;
}

}  // namespace metarnn
