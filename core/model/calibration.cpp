#include "core/model/calibration.h"

#include "core/error.h"
#include "core/text.h"

namespace metarnn {
namespace {

std::string describe(const ScoreOrigin& origin) {
  return origin.model_checksum.empty() ? "the column " + quote(origin.column.name)
                                       : "the model with checksum " + quote(origin.model_checksum);
}

}  // namespace

Evidence evidence_level(bool pathogenic, size_t strength) {
  const int steps = static_cast<int>(strength) + 1;
  return static_cast<Evidence>(pathogenic ? steps : -steps);
}

std::string_view name(Evidence evidence) {
  constexpr std::array<std::string_view, 9> kNames{"BP4_VeryStrong", "BP4_Strong",    "BP4_Moderate",
                                                   "BP4_Supporting", "Indeterminate", "PP3_Supporting",
                                                   "PP3_Moderate",   "PP3_Strong",    "PP3_VeryStrong"};
  return kNames[static_cast<int>(evidence) - static_cast<int>(Evidence::bp4_very_strong)];
}

std::string_view name(ChangeType type) {
  constexpr std::array<std::string_view, 3> kNames{"missense", "deletion", "insertion"};
  return kNames[static_cast<size_t>(type)];
}

std::optional<ChangeType> change_type(const Variant& variant) {
  if (variant.is_snv()) return ChangeType::missense;
  if (variant.ref.size() == variant.alt.size()) return {};
  return variant.ref.size() > variant.alt.size() ? ChangeType::deletion : ChangeType::insertion;
}

std::vector<ChangeType> change_types(VariantKind kind) {
  if (kind == VariantKind::snv) return {ChangeType::missense};
  return {ChangeType::deletion, ChangeType::insertion};
}

std::optional<Evidence> Calibration::evidence(ChangeType type, Code score) const {
  if (score == kMissingCode || !of(type)) return {};
  const Thresholds& levels = *of(type);
  const int damaging = origin.column.low_is_damaging ? -1 : 1;
  for (size_t strength = kStrengths.size(); strength-- > 0;) {
    if (levels.pp3[strength] && damaging * (score - *levels.pp3[strength]) >= 0)
      return evidence_level(true, strength);
    if (levels.bp4[strength] && damaging * (score - *levels.bp4[strength]) <= 0)
      return evidence_level(false, strength);
  }
  return Evidence::indeterminate;
}

std::string Calibration::threshold_text(Code threshold) const {
  const Column& column = origin.column;
  const double value = *column.value(threshold);
  const std::string printed = fmt::format("{:.5f}", value);
  const double read_back = *parse_number(printed);
  const bool exact =
      column.low <= read_back && read_back <= column.high && column.encode(read_back) == threshold;
  return exact ? printed : fmt::format("{}", std::min(std::max(value, column.low), column.high));
}

std::string Calibration::summary() const {
  std::vector<std::string> types;
  for (const ChangeType type : change_types(kind)) {
    if (!of(type)) continue;
    std::vector<std::string> levels;
    for (const bool pathogenic : {true, false}) {
      const auto& side = pathogenic ? of(type)->pp3 : of(type)->bp4;
      for (size_t strength = 0; strength < side.size(); ++strength) {
        if (!side[strength]) continue;
        levels.push_back(fmt::format(
            "{} {} {}", name(evidence_level(pathogenic, strength)),
            pathogenic == origin.column.low_is_damaging ? "<=" : ">=", threshold_text(*side[strength])));
      }
    }
    types.push_back(fmt::format("{}, prior {}: {}", name(type), of(type)->prior,
                                levels.empty() ? "every level is withheld" : join(levels, ", ")));
  }
  return join(types, "; ");
}

void Calibration::require_match(std::string_view calibration_name, const ScoreOrigin& scores,
                                std::string_view scores_name, TranscriptRule used_rule) const {
  if (origin.model_checksum != scores.model_checksum || origin.column.name != scores.column.name) {
    reject("{}: calibrates {}, but the scores of {} come from {}. Run `metarnn calibrate` for those scores",
           calibration_name, describe(origin), scores_name, describe(scores));
  }
  if (origin.column.low != scores.column.low || origin.column.high != scores.column.high ||
      origin.column.low_is_damaging != scores.column.low_is_damaging ||
      origin.column.is_frequency != scores.column.is_frequency) {
    reject("{}: gives {} another range or direction than {} does. Run `metarnn calibrate` on its store",
           calibration_name, describe(origin), scores_name);
  }
  if ((scores.column.uses_frequency || scores.column.is_frequency) && !frequency_allowed) {
    reject(
        "{}: is for scores that do not use allele frequency, but those of {} do. Run `metarnn calibrate` "
        "with --allow-frequency, or use a frequency-free model",
        calibration_name, scores_name);
  }
  if (rule != used_rule) {
    reject("{}: was made with --transcripts {}, not {}. Use the same rule for both", calibration_name,
           name(rule), name(used_rule));
  }
}

}  // namespace metarnn
