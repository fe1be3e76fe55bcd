#include "core/io/calibration_file.h"

#include "tests/support/files.h"

namespace metarnn {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The published REVEL thresholds, as a user would type them.
constexpr std::string_view kRevel = R"(format: metarnn calibration
format_version: 1
scores: {column: REVEL_score, range: [0, 1], damaging: high}
kind: snv
transcripts: max
frequency_allowed: false
thresholds:
  missense:
    prior: 0.0441
    pathogenic_labels: 2787
    benign_labels: 9047
    PP3: {supporting: 0.644, moderate: 0.773, strong: 0.932, very_strong: withheld}
    BP4: {supporting: 0.290, moderate: 0.183, strong: 0.016, very_strong: 0.003}
)";

Calibration read_revel(std::string_view from = "", std::string_view to = "") {
  std::string yaml(kRevel);
  yaml.replace(yaml.find(from), from.size(), to);
  const test::Scratch folder;
  return read_calibration(folder.write("revel.yaml", yaml));
}

TEST(Calibration, GivesALevelFromItsThresholdOn) {
  const Calibration revel = read_revel();
  const auto level = [&](double score) {
    return name(*revel.evidence(ChangeType::missense, Column{}.encode(score)));
  };
  EXPECT_EQ(level(1), "PP3_Strong");
  EXPECT_EQ(level(0.932), "PP3_Strong");
  EXPECT_EQ(level(0.931), "PP3_Moderate");
  EXPECT_EQ(level(0.644), "PP3_Supporting");
  EXPECT_EQ(level(0.643), "Indeterminate");
  EXPECT_EQ(level(0.291), "Indeterminate");
  EXPECT_EQ(level(0.290), "BP4_Supporting");
  EXPECT_EQ(level(0.016), "BP4_Strong");
  EXPECT_EQ(level(0), "BP4_VeryStrong");
  EXPECT_FALSE(revel.evidence(ChangeType::missense, kMissingCode));
  EXPECT_FALSE(revel.evidence(ChangeType::deletion, 0));
}

TEST(Calibration, TurnsAroundWhereLowIsDamaging) {
  Calibration sift{.origin = {.column = {.name = "SIFT", .low_is_damaging = true}}};
  sift.of(ChangeType::missense) = {.prior = 0.0441, .pp3 = {100}, .bp4 = {32767}};
  EXPECT_EQ(sift.evidence(ChangeType::missense, 0), Evidence::pp3_supporting);
  EXPECT_EQ(sift.evidence(ChangeType::missense, 101), Evidence::indeterminate);
  EXPECT_EQ(sift.evidence(ChangeType::missense, 65534), Evidence::bp4_supporting);
  EXPECT_EQ(sift.summary(), "missense, prior 0.0441: PP3_Supporting <= 0.00153, BP4_Supporting >= 0.50000");
}

TEST(Calibration, TypesAChangeByItsLengths) {
  EXPECT_EQ(change_type({{}, "A", "C"}), ChangeType::missense);
  EXPECT_EQ(change_type({{}, "ACGT", "A"}), ChangeType::deletion);
  EXPECT_EQ(change_type({{}, "A", "ACGT"}), ChangeType::insertion);
  EXPECT_FALSE(change_type({{}, "AC", "GT"}));
}

TEST(Calibration, RefusesOtherScoresAndOtherRules) {
  const Calibration revel = read_revel();
  const auto problem = [&](const ScoreOrigin& scores, TranscriptRule rule = TranscriptRule::max) {
    return test::input_error([&] { revel.require_match("revel.yaml", scores, "scores.h5", rule); });
  };
  EXPECT_EQ(problem({"", {.name = "REVEL_score"}}), "(no error)");
  EXPECT_THAT(problem({"1234abcd"}), AllOf(HasSubstr("REVEL_score"), HasSubstr("1234abcd")));
  EXPECT_THAT(problem({"", {.name = "VEST4_score"}}), HasSubstr("VEST4_score"));
  EXPECT_THAT(problem({"", {.name = "REVEL_score", .high = 2}}), HasSubstr("range"));
  EXPECT_THAT(problem({"", {.name = "REVEL_score", .uses_frequency = true}}), HasSubstr("--allow-frequency"));
  EXPECT_THAT(problem({"", {.name = "REVEL_score"}}, TranscriptRule::canonical),
              HasSubstr("--transcripts max"));
}

TEST(CalibrationFile, KeepsEveryThresholdExactlyOnAnyScale) {
  const test::Scratch folder;
  for (const ScoreOrigin& origin :
       {ScoreOrigin{"00000123"}, ScoreOrigin{"", {.name = "a: \"b\" #c", .low = -40, .high = 60}},
        ScoreOrigin{"", {.name = "narrow", .low = 0.1, .high = 0.1003}}}) {
    Calibration written{origin, VariantKind::indel, TranscriptRule::canonical};
    written.of(ChangeType::deletion) = {0.046, {40001, 50003, 65534}, {20001, 7, 1, 0}, 300, 200};
    written.of(ChangeType::insertion) = {0.008, {}, {}, 60, 50};
    const Provenance provenance{.command = "metarnn calibrate -o 'x\ny: z'", .inputs = {"a b"}};
    EXPECT_EQ(read_calibration(folder.write("c.yaml", calibration_yaml(written, provenance))), written);
  }
}

TEST(CalibrationFile, RefusesWhatWouldGiveWrongLevels) {
  const auto problem = [](std::string_view from, std::string_view to) {
    return test::input_error([&] { read_revel(from, to); });
  };
  EXPECT_THAT(problem("0.773", "0.6"), AllOf(HasSubstr("line 12"), HasSubstr("easier to meet")));
  EXPECT_THAT(problem("0.183", "0.3"), HasSubstr("easier to meet"));
  EXPECT_THAT(problem("0.290", "0.644"), HasSubstr("both PP3 and BP4"));
  EXPECT_THAT(problem("0.644", "withheld"), HasSubstr("weaker level"));
  EXPECT_THAT(problem("0.932", "93.2"), HasSubstr("strong"));
  EXPECT_THAT(problem("kind: snv", "kind: indel"), HasSubstr("missense"));
  EXPECT_THAT(problem("transcripts: max", "transcripts: all"), HasSubstr("canonical"));
  EXPECT_THAT(problem("format_version: 1", "format_version: 2"), HasSubstr("Upgrade"));
  EXPECT_THAT(problem("metarnn calibration", "other"), HasSubstr("not a calibration file"));
}

}  // namespace
}  // namespace metarnn
