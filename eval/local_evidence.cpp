#include "eval/local_evidence.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/progress.h"
#include "core/random.h"

namespace metarnn {
namespace {

constexpr double kOneSidedError = 0.05;
constexpr int kCurvePoints = 240;
constexpr size_t kBenign = 0;
constexpr size_t kPathogenic = 1;

// For each class, how many variants lie below each distinct score, and then the total.
using Cumulative = std::array<std::vector<uint32_t>, 2>;
// For each strength, how many distinct scores in a row meet it, counting inwards from one end of the scale.
using Reach = std::array<uint32_t, kStrengths.size()>;

// The least distance from `center` within which `count` of the sorted codes lie.
int radius_holding(std::span<const Code> sorted, int center, size_t count) {
  int low = 0;
  for (int high = kMissingCode; low < high;) {
    const int radius = (low + high) / 2;
    const auto inside = std::upper_bound(sorted.begin(), sorted.end(), center + radius) -
                        std::lower_bound(sorted.begin(), sorted.end(), center - radius);
    if (static_cast<size_t>(inside) >= count) {
      high = radius;
    } else {
      low = radius + 1;
    }
  }
  return low;
}

// The distinct labelled scores, from the least damaging, each with its window.
class LocalWindows {
 public:
  explicit LocalWindows(LabelledCodes codes) {
    std::vector<Code> labelled = codes.benign;
    labelled.insert(labelled.end(), codes.pathogenic.begin(), codes.pathogenic.end());
    std::ranges::sort(labelled);
    std::ranges::sort(codes.population);
    std::ranges::unique_copy(labelled, std::back_inserter(scores_));
    for (const Code code : codes.benign) members_[kBenign].push_back(first_from(code));
    for (const Code code : codes.pathogenic) members_[kPathogenic].push_back(first_from(code));
    const auto population_needed =
        static_cast<size_t>(std::ceil(kPopulationInWindow * static_cast<double>(codes.population.size())));
    for (const Code score : scores_) {
      // Rounding to codes can put two equally distant scores one code apart; both belong inside.
      const int radius = 1 + std::max(radius_holding(labelled, score, kLabelsInWindow),
                                      radius_holding(codes.population, score, population_needed));
      windows_.push_back({first_from(score - radius), first_from(score + radius + 1)});
    }
  }

  std::span<const Code> scores() const { return scores_; }
  uint32_t first_from(int code) const {
    return std::lower_bound(scores_.begin(), scores_.end(), code) - scores_.begin();
  }

  // Of the labels as they are, or of a resample of each class.
  Cumulative count(Random* resample) const {
    Cumulative below;
    for (const size_t label : {kBenign, kPathogenic}) {
      const std::vector<uint32_t>& members = members_[label];
      below[label].resize(scores_.size() + 1);
      for (size_t i = 0; i < members.size(); ++i) {
        ++below[label][1 + members[resample == nullptr ? i : resample->below(members.size())]];
      }
      std::partial_sum(below[label].begin(), below[label].end(), below[label].begin());
    }
    return below;
  }

  // Weighting the benign variants so that the classes stand as the prior says, and dividing the window's
  // posterior odds by the prior odds, leaves this ratio of shares.
  double ratio(const Cumulative& below, size_t score) const {
    const auto share = [&](size_t label) {
      const std::vector<uint32_t>& counts = below[label];
      return static_cast<double>(counts[windows_[score].end] - counts[windows_[score].first]) / counts.back();
    };
    return share(kPathogenic) / share(kBenign);
  }

  // Of the evidence for `label`.
  Reach reach(const Cumulative& below, size_t label, std::span<const double> required) const {
    Reach reach{};
    size_t met = required.size();
    for (uint32_t step = 0; step < scores_.size() && met > 0; ++step) {
      const double odds =
          label == kPathogenic ? ratio(below, scores_.size() - 1 - step) : 1 / ratio(below, step);
      while (met > 0 && !(odds >= required[met - 1])) --met;
      std::fill_n(reach.begin(), met, step + 1);
    }
    return reach;
  }

 private:
  struct Window {
    uint32_t first;
    uint32_t end;
  };

  std::vector<Code> scores_;
  std::vector<Window> windows_;
  std::array<std::vector<uint32_t>, 2> members_;  // for each class, each variant's index in scores_
};

// The chance of at most `most` successes in `trials`.
double binomial_at_most(uint32_t most, uint32_t trials, double chance) {
  double log_term = trials * std::log1p(-chance);
  double sum = std::exp(log_term);
  for (uint32_t k = 1; k <= most; ++k) {
    log_term += std::log((trials - k + 1.0) / k * chance / (1 - chance));
    sum += std::exp(log_term);
  }
  return sum;
}

// Where a window holds one class alone, so does every resample, and the bootstrap would grant any level. So
// the variants beyond the threshold, or beyond a laxer one, must also show the ratio in an exact test.
bool counts_support(const Cumulative& below, size_t label, uint32_t reach, double required) {
  const size_t scores = below[0].size() - 1;
  const auto tail = [&](size_t of, size_t length) {
    return label == kPathogenic ? below[of].back() - below[of][scores - length] : below[of][length];
  };
  const double others = below[1 - label].back();
  const double chance_of_other = others / (others + required * below[label].back());
  for (size_t length = reach; length <= scores; ++length) {
    const uint32_t wrong = tail(1 - label, length);
    const uint32_t all = wrong + tail(label, length);
    if (wrong < all * chance_of_other && binomial_at_most(wrong, all, chance_of_other) <= kOneSidedError)
      return true;
  }
  return false;
}

// The value that 95% of the resamples reach, or with `from_top` do not pass.
template <typename T>
T bound(std::vector<T> values, bool from_top = false) {
  const auto rank = static_cast<size_t>(kOneSidedError * static_cast<double>(values.size()));
  const auto place = values.begin() + (from_top ? values.size() - 1 - rank : rank);
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

// Evenly spaced along the scale.
std::vector<uint32_t> curve_points(const LocalWindows& windows) {
  const int low = windows.scores().front();
  const int high = windows.scores().back();
  std::vector<uint32_t> points;
  for (int i = 0; i <= kCurvePoints; ++i) {
    const uint32_t point = windows.first_from(low + (high - low) * i / kCurvePoints);
    if (points.empty() || points.back() != point) points.push_back(point);
  }
  return points;
}

}  // namespace

double default_prior(ChangeType type) {
  constexpr std::array<double, 3> kPriors{0.0441, 0.046, 0.008};
  return kPriors[static_cast<size_t>(type)];
}

double very_strong_ratio(double prior) {
  constexpr double kLikelyPathogenic = 0.8995;  // the least that rounds to 0.900
  const double needed = kLikelyPathogenic / (1 - kLikelyPathogenic) * (1 - prior) / prior;
  return std::ceil(std::pow(needed, 8.0 / 6));
}

double required_ratio(double prior, size_t strength) {
  return std::pow(very_strong_ratio(prior), (1 << strength) / 8.0);
}

LocalEvidence fit_thresholds(LabelledCodes codes, bool low_is_damaging, double prior,
                             const Resampling& resampling) {
  LocalEvidence result{
      {.prior = prior, .pathogenic = codes.pathogenic.size(), .benign = codes.benign.size()}};
  if (codes.pathogenic.empty() || codes.benign.empty()) return result;
  if (codes.pathogenic.size() + codes.benign.size() < kLabelsInWindow) return result;
  const auto oriented = [&](Code code) {
    return low_is_damaging ? static_cast<Code>(kHighestCode - code) : code;
  };
  for (std::vector<Code>* list : {&codes.pathogenic, &codes.benign, &codes.population}) {
    std::ranges::transform(*list, list->begin(), oriented);
  }
  const LocalWindows windows(std::move(codes));
  const std::vector<uint32_t> points = curve_points(windows);
  std::array<double, kStrengths.size()> required{};
  for (size_t strength = 0; strength < required.size(); ++strength)
    required[strength] = required_ratio(prior, strength);

  std::vector<std::array<Reach, 2>> reaches(resampling.resamples);
  std::vector<std::vector<float>> ratios(points.size(), std::vector<float>(resampling.resamples));
  Progress progress("Calibrating", resampling.resamples, "resamples");
  tbb::parallel_for(size_t{0}, resampling.resamples, [&](size_t resample) {
    Random random(resampling.seed, resample);
    const Cumulative below = windows.count(&random);
    reaches[resample] = {windows.reach(below, kBenign, required),
                         windows.reach(below, kPathogenic, required)};
    for (size_t i = 0; i < points.size(); ++i)
      ratios[i][resample] = static_cast<float>(windows.ratio(below, points[i]));
    progress.advance(1);
  });

  const Cumulative observed = windows.count(nullptr);
  const std::span<const Code> scores = windows.scores();
  for (const size_t label : {kBenign, kPathogenic}) {
    auto& levels = label == kPathogenic ? result.thresholds.pp3 : result.thresholds.bp4;
    for (size_t strength = 0; strength < levels.size(); ++strength) {
      std::vector<uint32_t> resampled(reaches.size());
      std::ranges::transform(reaches, resampled.begin(),
                             [&](const auto& both) { return both[label][strength]; });
      const uint32_t reach = bound(std::move(resampled));
      if (reach == 0 || !counts_support(observed, label, reach, required[strength])) break;
      levels[strength] = oriented(scores[label == kPathogenic ? scores.size() - reach : reach - 1]);
    }
  }
  for (size_t i = 0; i < points.size(); ++i) {
    result.curve.push_back({oriented(scores[points[i]]),
                            {windows.ratio(observed, points[i]), bound(ratios[i]), bound(ratios[i], true)}});
  }
  return result;
}

}  // namespace metarnn
