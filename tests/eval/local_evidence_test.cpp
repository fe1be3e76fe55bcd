#include "eval/local_evidence.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/random.h"

namespace metarnn {
namespace {

const Column kScale{.low = -10, .high = 10};
constexpr Resampling kQuick{300};
constexpr double kPrior = 0.0441;

// Unit normals at -1 and 1, whose likelihood ratio at x is exactly exp(2x).
LabelledCodes normal_classes(size_t pathogenic, size_t benign, uint64_t seed = 1) {
  Random random(seed, 999);
  LabelledCodes codes;
  for (size_t i = 0; i < pathogenic; ++i) codes.pathogenic.push_back(kScale.encode(1 + random.normal()));
  for (size_t i = 0; i < benign; ++i) codes.benign.push_back(kScale.encode(-1 + random.normal()));
  return codes;
}

TEST(VeryStrongRatio, FollowsFromThePrior) {
  EXPECT_EQ(very_strong_ratio(0.0441), 1124);   // Pejaver et al. 2022
  EXPECT_NEAR(very_strong_ratio(0.1), 350, 2);  // Tavtigian et al. 2018
  EXPECT_NEAR(required_ratio(0.0441, 0), 2.406, 1e-3);
  EXPECT_NEAR(required_ratio(0.0441, 2), 33.53, 1e-2);
}

TEST(FitThresholds, AreNeverLaxerThanTheTruthWhateverTheClassBalance) {
  for (const auto& [pathogenic, benign] : {std::pair{3000, 3000}, {1000, 6000}, {6000, 1000}}) {
    const Thresholds fitted =
        fit_thresholds(normal_classes(pathogenic, benign), false, kPrior, kQuick).thresholds;
    for (size_t strength = 0; strength < 2; ++strength) {
      const double truth = std::log(1124.0) * (1 << strength) / 8 / 2;
      ASSERT_TRUE(fitted.pp3[strength] && fitted.bp4[strength]);
      for (const double found :
           {*kScale.value(*fitted.pp3[strength]), -*kScale.value(*fitted.bp4[strength])}) {
        EXPECT_GT(found, truth);
        EXPECT_LT(found, truth + 1.5);
      }
    }
  }
}

TEST(FitThresholds, ALowerPriorAsksForMore) {
  const LabelledCodes codes = normal_classes(3000, 3000);
  EXPECT_GT(fit_thresholds(codes, false, 0.008, kQuick).thresholds.pp3[1].value(),
            fit_thresholds(codes, false, kPrior, kQuick).thresholds.pp3[1].value());
}

TEST(FitThresholds, MirrorWhereLowIsDamaging) {
  LabelledCodes codes = normal_classes(1000, 1000);
  const Thresholds upright = fit_thresholds(codes, false, kPrior, kQuick).thresholds;
  for (std::vector<Code>* list : {&codes.pathogenic, &codes.benign}) {
    for (Code& code : *list) code = 65534 - code;
  }
  const Thresholds mirrored = fit_thresholds(codes, true, kPrior, kQuick).thresholds;
  EXPECT_EQ(mirrored.pp3[0].value(), 65534 - upright.pp3[0].value());
  EXPECT_EQ(mirrored.bp4[1].value(), 65534 - upright.bp4[1].value());
}

TEST(FitThresholds, AScoreThatKnowsNothingEarnsNothing) {
  LabelledCodes codes = normal_classes(1000, 0);
  codes.benign = normal_classes(1000, 0, 2).pathogenic;
  EXPECT_EQ(fit_thresholds(codes, false, kPrior, kQuick).thresholds,
            (Thresholds{.prior = kPrior, .pathogenic = 1000, .benign = 1000}));
}

// By the rule of three, no benign variant among n shows a ratio of about n / 3 and no more.
TEST(FitThresholds, PerfectSeparationEarnsOnlyWhatItsCountsCanShow) {
  const auto levels_given = [](size_t each) {
    LabelledCodes codes;
    for (size_t i = 0; i < each; ++i) {
      codes.benign.push_back(i);
      codes.pathogenic.push_back(60'000 + i);
    }
    const Thresholds fitted = fit_thresholds(codes, false, kPrior, kQuick).thresholds;
    return std::ranges::count_if(fitted.pp3,
                                 [](const std::optional<Code>& level) { return level.has_value(); });
  };
  EXPECT_EQ(levels_given(40), 0);  // too few to fill a window
  EXPECT_EQ(levels_given(150), 3);
  EXPECT_EQ(levels_given(3000), 3);
  EXPECT_EQ(levels_given(4000), 4);
}

TEST(FitThresholds, AWindowWidensUntilItHoldsItsShareOfThePopulation) {
  LabelledCodes codes = normal_classes(2000, 2000);
  const LocalEvidence without = fit_thresholds(codes, false, kPrior, kQuick);
  // From the top of the scale, a window reaches this population only by covering every label.
  codes.population.assign(100, 0);
  const LocalEvidence with = fit_thresholds(codes, false, kPrior, kQuick);
  EXPECT_GT(without.curve.back().ratio.value, 30);
  EXPECT_EQ(with.curve.back().ratio.value, 1);
  EXPECT_FALSE(with.thresholds.pp3[0]);
}

}  // namespace
}  // namespace metarnn
