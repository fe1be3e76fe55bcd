// PP3 and BP4 thresholds from labelled scores, by the local posterior of Pejaver et al. (2022).
#pragma once

#include <vector>

#include "core/model/calibration.h"
#include "eval/metrics.h"

namespace metarnn {

inline constexpr size_t kLabelsInWindow = 100;
inline constexpr double kPopulationInWindow = 0.03;

// The share of rare variants of a type that are pathogenic.
double default_prior(ChangeType type);

// The likelihood ratio of very strong evidence: the least whole number at which the weakest combinations that
// ACMG calls likely pathogenic, worth 6/8 of it, reach a posterior of 0.900. It is 1124 for a prior of
// 0.0441.
double very_strong_ratio(double prior);
// That of a strength, which indexes kStrengths.
double required_ratio(double prior, size_t strength);

// None is kMissingCode.
struct LabelledCodes {
  std::vector<Code> pathogenic;
  std::vector<Code> benign;
  std::vector<Code> population;  // may be empty
};

struct LocalRatio {
  Code score;
  Estimate ratio;  // with the two one-sided 95% bounds; infinite where a window has no benign variant
};

struct LocalEvidence {
  Thresholds thresholds;
  std::vector<LocalRatio> curve;  // at a few hundred of the scores, from the least damaging
};

// With fewer than kLabelsInWindow labels, or one class, every level is withheld.
LocalEvidence fit_thresholds(LabelledCodes codes, bool low_is_damaging, double prior,
                             const Resampling& resampling);

}  // namespace metarnn
