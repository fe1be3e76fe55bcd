// Score thresholds for the ACMG/AMP criteria PP3 and BP4, and the scores that they belong to.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/genome/transcript.h"
#include "core/genome/variant.h"
#include "core/model/score.h"

namespace metarnn {

// The k-th strength, from 0, needs a likelihood ratio of C^(2^k / 8) for PP3, or its inverse for BP4.
inline constexpr std::array<std::string_view, 4> kStrengths{"supporting", "moderate", "strong",
                                                            "very_strong"};

enum class Evidence : int8_t {
  bp4_very_strong = -4,
  bp4_strong,
  bp4_moderate,
  bp4_supporting,
  indeterminate,
  pp3_supporting,
  pp3_moderate,
  pp3_strong,
  pp3_very_strong
};

// `strength` indexes kStrengths.
Evidence evidence_level(bool pathogenic, size_t strength);
// "PP3_Moderate", "BP4_Supporting", "Indeterminate"
std::string_view name(Evidence evidence);

// The variants that share a prior, and so a set of thresholds.
enum class ChangeType : uint8_t { missense, deletion, insertion };

std::string_view name(ChangeType type);
// By the lengths of REF and ALT. A multi-base substitution has no published prior, and so no type.
std::optional<ChangeType> change_type(const Variant& variant);
std::vector<ChangeType> change_types(VariantKind kind);

struct Thresholds {
  double prior = 0;
  // In the order of kStrengths, as codes of the scores' column; nothing for a level that is withheld. A score
  // earns a level at its threshold and beyond: on the damaging side for PP3, and on the other for BP4.
  std::array<std::optional<Code>, kStrengths.size()> pp3;
  std::array<std::optional<Code>, kStrengths.size()> bp4;
  // The labels behind them.
  uint64_t pathogenic = 0;
  uint64_t benign = 0;

  friend bool operator==(const Thresholds&, const Thresholds&) = default;
};

struct Calibration {
  ScoreOrigin origin;
  VariantKind kind = VariantKind::snv;
  TranscriptRule rule = TranscriptRule::max;
  // The scores use allele frequency and the user accepted that, so PP3 and BP4 overlap BA1, BS1 and PM2.
  bool frequency_allowed = false;
  // By ChangeType; nothing for a type that was not calibrated.
  std::array<std::optional<Thresholds>, 3> thresholds;

  std::optional<Thresholds>& of(ChangeType type) { return thresholds[static_cast<size_t>(type)]; }
  const std::optional<Thresholds>& of(ChangeType type) const { return thresholds[static_cast<size_t>(type)]; }

  // Nothing for kMissingCode, or for a type that was not calibrated.
  std::optional<Evidence> evidence(ChangeType type, Code score) const;
  // A threshold in the scores' own units, with the decimals that it takes to give the same code again.
  std::string threshold_text(Code threshold) const;
  // For a header: "missense, prior 0.0441: PP3_Supporting >= 0.71000, ...". It holds no text of the user's.
  std::string summary() const;

  // Throws InputError unless these are the scores and the rule that were calibrated. The names are those of
  // the calibration's file and of the table or model that gives the scores.
  void require_match(std::string_view calibration_name, const ScoreOrigin& scores,
                     std::string_view scores_name, TranscriptRule used_rule) const;

  friend bool operator==(const Calibration&, const Calibration&) = default;
};

}  // namespace metarnn
