// How well scores separate two classes. Definitions and ties follow scikit-learn. A label is 1 for the
// positive class, which should score higher; scores are never NaN. A metric that the labels cannot define is
// NaN.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace metarnn {

using LabelSpan = std::span<const uint8_t>;
using ScoreSpan = std::span<const double>;

inline constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

// NaN for no values, and for fewer than two.
double mean(std::span<const double> values);
double sample_variance(std::span<const double> values);

double auc(LabelSpan labels, ScoreSpan scores);
double average_precision(LabelSpan labels, ScoreSpan scores);
double log_loss(LabelSpan labels, ScoreSpan probabilities);
// A score at or above the threshold calls the positive class.
double sensitivity(LabelSpan labels, ScoreSpan scores, double threshold);
double specificity(LabelSpan labels, ScoreSpan scores, double threshold);

// With a 95% interval.
struct Estimate {
  double value = kUndefined;
  double low = kUndefined;
  double high = kUndefined;
};

struct Resampling {
  size_t resamples = 1000;
  uint64_t seed = 1;
};

struct Discrimination {
  Estimate auc;
  Estimate average_precision;
  // Which cases a resample draws depends on the labels and the seed alone, so these pair up between scores.
  std::vector<double> resampled_aucs;
};

// Percentile intervals, from resampling each class. With `groups`, which numbers each case's group, a metric
// is the mean over the groups, weighted by positives x negatives / cases as in van Elteren's test, so that a
// large group with two negatives does not decide it.
Discrimination bootstrap(LabelSpan labels, ScoreSpan scores, const Resampling& resampling = {},
                         std::span<const uint32_t> groups = {});

// Of two scores of the same cases.
struct PairedTest {
  Estimate difference;    // the first AUC less the second
  double p = kUndefined;  // two-sided
};

// DeLong, DeLong and Clarke-Pearson (1988). Needs two cases of each class.
PairedTest delong_test(LabelSpan labels, ScoreSpan first, ScoreSpan second);
// The same question from paired resamples, which also serves for grouped AUCs.
PairedTest bootstrap_test(const Discrimination& first, const Discrimination& second);

// The AUC of knowing only a case's group. Each pair is judged by the share of positives among the other cases
// of their groups, so a small group cannot predict itself.
double group_identity_auc(LabelSpan labels, std::span<const uint32_t> groups);

// One for each distinct score, from the highest down: the ROC and precision-recall curves.
struct OperatingPoint {
  double threshold;
  double sensitivity;
  double false_positive_rate;
  double precision;
};

std::vector<OperatingPoint> operating_points(LabelSpan labels, ScoreSpan scores);

struct ReliabilityBin {
  size_t count;
  double mean_score;
  double positive_share;
};

// The bins that are not empty, of `bins` equal ones in [0, 1]. Both classes get the same total weight, since
// that is the prior which the scores assume.
std::vector<ReliabilityBin> reliability(LabelSpan labels, ScoreSpan probabilities, size_t bins = 10);

}  // namespace metarnn
