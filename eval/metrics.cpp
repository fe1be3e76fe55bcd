#include "eval/metrics.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/random.h"

namespace metarnn {
namespace {

constexpr double kNormal975 = 1.959963984540054;

// Of each class, indexed by label.
using Counts = std::array<uint32_t, 2>;

// Cases sorted once, by group and then from the highest score down, into runs of equal scores. Every rank
// metric, of the cases or of a resample, is one pass over the runs' counts.
struct Ranking {
  std::vector<double> score;  // of each run
  std::vector<Counts> counts;
  std::vector<uint32_t> group_end;
  std::array<std::vector<uint32_t>, 2> run_of;  // of each class's cases, in their own order

  Ranking(LabelSpan labels, ScoreSpan scores, std::span<const uint32_t> groups = {}) {
    const auto group = [&](size_t i) { return groups.empty() ? 0 : groups[i]; };
    std::vector<uint32_t> order(labels.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
      return group(a) != group(b) ? group(a) < group(b) : scores[a] > scores[b];
    });
    std::vector<uint32_t> run(labels.size());
    for (size_t rank = 0; rank < order.size(); ++rank) {
      const uint32_t i = order[rank];
      const bool new_group = rank == 0 || group(i) != group(order[rank - 1]);
      if (new_group) group_end.emplace_back();
      if (new_group || scores[i] != score.back()) {
        score.push_back(scores[i]);
        counts.emplace_back();
      }
      ++counts.back()[labels[i]];
      run[i] = counts.size() - 1;
      group_end.back() = counts.size();
    }
    for (size_t i = 0; i < labels.size(); ++i) run_of[labels[i]].push_back(run[i]);
  }

  bool has_both_classes() const { return !run_of[0].empty() && !run_of[1].empty(); }
};

struct Areas {
  double auc;
  double average_precision;
};

Areas areas(std::span<const Counts> counts, std::span<const uint32_t> group_end) {
  Areas sum{0, 0};
  double weight = 0;
  size_t run = 0;
  for (const uint32_t end : group_end) {
    double positives = 0;
    double negatives = 0;
    double ordered_pairs = 0;
    double precisions = 0;
    for (; run < end; ++run) {
      const double negative = counts[run][0];
      const double positive = counts[run][1];
      ordered_pairs += negative * (positives + positive / 2);
      positives += positive;
      negatives += negative;
      precisions += positive * positives / std::max(1.0, positives + negatives);
    }
    if (positives == 0 || negatives == 0) continue;
    const double size = group_end.size() == 1 ? 1 : positives * negatives / (positives + negatives);
    sum.auc += size * ordered_pairs / (positives * negatives);
    sum.average_precision += size * precisions / positives;
    weight += size;
  }
  if (weight == 0) return {kUndefined, kUndefined};
  return {sum.auc / weight, sum.average_precision / weight};
}

Estimate percentile_interval(double value, std::vector<double> resampled, bool remove_bias) {
  std::erase_if(resampled, [](double x) { return std::isnan(x); });
  if (resampled.empty()) return {value};
  std::sort(resampled.begin(), resampled.end());
  const double bias = remove_bias ? mean(resampled) - value : 0;
  const auto quantile = [&](double share) {
    const double place = share * static_cast<double>(resampled.size() - 1);
    const auto below = static_cast<size_t>(place);
    const double above = resampled[std::min(below + 1, resampled.size() - 1)];
    return std::clamp(std::lerp(resampled[below], above, place - static_cast<double>(below)) - bias, 0.0,
                      1.0);
  };
  return {value, quantile(0.025), quantile(0.975)};
}

// For each case of each class, the share of the other class that the scores order rightly against it.
std::array<std::vector<double>, 2> placements(LabelSpan labels, ScoreSpan scores) {
  const Ranking ranking(labels, scores);
  const auto negatives = static_cast<double>(ranking.run_of[0].size());
  const auto positives = static_cast<double>(ranking.run_of[1].size());
  std::vector<std::array<double, 2>> of_run;
  Counts above{};
  for (const Counts& run : ranking.counts) {
    of_run.push_back({(above[1] + run[1] / 2.0) / positives, 1 - (above[0] + run[0] / 2.0) / negatives});
    above = {above[0] + run[0], above[1] + run[1]};
  }
  std::array<std::vector<double>, 2> result;
  for (size_t label = 0; label < 2; ++label) {
    for (const uint32_t run : ranking.run_of[label]) result[label].push_back(of_run[run][label]);
  }
  return result;
}

PairedTest normal_test(double difference, double variance) {
  const double error = std::sqrt(variance);
  PairedTest test{{difference, difference - kNormal975 * error, difference + kNormal975 * error}};
  // Without any spread there is nothing to test a difference against.
  if (error > 0) test.p = std::erfc(std::abs(difference) / error / std::numbers::sqrt2);
  if (error == 0 && difference == 0) test.p = 1;
  return test;
}

double share_called_rightly(LabelSpan labels, ScoreSpan scores, double threshold, uint8_t label) {
  double cases = 0;
  double right = 0;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] != label) continue;
    ++cases;
    if ((scores[i] >= threshold) == (label == 1)) ++right;
  }
  return cases == 0 ? kUndefined : right / cases;
}

}  // namespace

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double sample_variance(std::span<const double> values) {
  if (values.size() < 2) return kUndefined;
  const double center = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - center) * (value - center);
  return squares / static_cast<double>(values.size() - 1);
}

double auc(LabelSpan labels, ScoreSpan scores) {
  const Ranking ranking(labels, scores);
  return areas(ranking.counts, ranking.group_end).auc;
}

double average_precision(LabelSpan labels, ScoreSpan scores) {
  const Ranking ranking(labels, scores);
  return areas(ranking.counts, ranking.group_end).average_precision;
}

double log_loss(LabelSpan labels, ScoreSpan probabilities) {
  constexpr double kLeast = std::numeric_limits<double>::epsilon();
  double sum = 0;
  for (size_t i = 0; i < labels.size(); ++i) {
    sum -= std::log(std::clamp(labels[i] == 1 ? probabilities[i] : 1 - probabilities[i], kLeast, 1 - kLeast));
  }
  return labels.empty() ? kUndefined : sum / static_cast<double>(labels.size());
}

double sensitivity(LabelSpan labels, ScoreSpan scores, double threshold) {
  return share_called_rightly(labels, scores, threshold, 1);
}

double specificity(LabelSpan labels, ScoreSpan scores, double threshold) {
  return share_called_rightly(labels, scores, threshold, 0);
}

Discrimination bootstrap(LabelSpan labels, ScoreSpan scores, const Resampling& resampling,
                         std::span<const uint32_t> groups) {
  const Ranking ranking(labels, scores, groups);
  const Areas observed = areas(ranking.counts, ranking.group_end);
  if (std::isnan(observed.auc)) return {};
  std::vector<double> aucs(resampling.resamples);
  std::vector<double> precisions(resampling.resamples);
  tbb::parallel_for(size_t{0}, resampling.resamples, [&](size_t resample) {
    Random random(resampling.seed, resample);
    std::vector<Counts> counts(ranking.counts.size());
    for (size_t label = 0; label < 2; ++label) {
      const std::vector<uint32_t>& runs = ranking.run_of[label];
      for (size_t draw = 0; draw < runs.size(); ++draw) ++counts[runs[random.below(runs.size())]][label];
    }
    const Areas drawn = areas(counts, ranking.group_end);
    aucs[resample] = drawn.auc;
    precisions[resample] = drawn.average_precision;
  });
  // A resample drops the small groups that lose a class, which shifts a grouped mean by more than its spread.
  const bool grouped = ranking.group_end.size() > 1;
  return {percentile_interval(observed.auc, aucs, grouped),
          percentile_interval(observed.average_precision, std::move(precisions), grouped), std::move(aucs)};
}

PairedTest delong_test(LabelSpan labels, ScoreSpan first, ScoreSpan second) {
  std::array<std::vector<double>, 2> gains = placements(labels, first);
  if (gains[0].empty() || gains[1].empty()) return {};
  const std::array<std::vector<double>, 2> others = placements(labels, second);
  double variance = 0;
  for (size_t label = 0; label < 2; ++label) {
    for (size_t i = 0; i < gains[label].size(); ++i) gains[label][i] -= others[label][i];
    variance += sample_variance(gains[label]) / static_cast<double>(gains[label].size());
  }
  return normal_test(mean(gains[1]), variance);
}

PairedTest bootstrap_test(const Discrimination& first, const Discrimination& second) {
  std::vector<double> gains;
  for (size_t i = 0; i < std::min(first.resampled_aucs.size(), second.resampled_aucs.size()); ++i) {
    const double gain = first.resampled_aucs[i] - second.resampled_aucs[i];
    if (!std::isnan(gain)) gains.push_back(gain);
  }
  return normal_test(first.auc.value - second.auc.value, sample_variance(gains));
}

double group_identity_auc(LabelSpan labels, std::span<const uint32_t> groups) {
  if (labels.empty()) return kUndefined;
  std::vector<Counts> counts(*std::max_element(groups.begin(), groups.end()) + size_t{1});
  double positives = 0;
  for (size_t i = 0; i < labels.size(); ++i) {
    ++counts[groups[i]][labels[i]];
    positives += labels[i];
  }
  const auto cases = static_cast<double>(labels.size());
  // The case itself is replaced by one of average label, which gives a group of one the overall share.
  std::vector<double> shares;
  for (size_t i = 0; i < labels.size(); ++i) {
    const Counts& group = counts[groups[i]];
    shares.push_back((group[1] - labels[i] + positives / cases) / (group[0] + group[1]));
  }
  // Those shares order every pair within a group wrongly, where the group's identity makes it a tie.
  double pairs_within = 0;
  for (const Counts& group : counts) pairs_within += static_cast<double>(group[0]) * group[1];
  return auc(labels, shares) + pairs_within / 2 / (positives * (cases - positives));
}

std::vector<OperatingPoint> operating_points(LabelSpan labels, ScoreSpan scores) {
  const Ranking ranking(labels, scores);
  if (!ranking.has_both_classes()) return {};
  std::vector<OperatingPoint> points;
  double negatives = 0;
  double positives = 0;
  for (size_t run = 0; run < ranking.counts.size(); ++run) {
    negatives += ranking.counts[run][0];
    positives += ranking.counts[run][1];
    points.push_back({ranking.score[run], positives / static_cast<double>(ranking.run_of[1].size()),
                      negatives / static_cast<double>(ranking.run_of[0].size()),
                      positives / (positives + negatives)});
  }
  return points;
}

std::vector<ReliabilityBin> reliability(LabelSpan labels, ScoreSpan probabilities, size_t bins) {
  Counts total{};
  for (const uint8_t label : labels) ++total[label];
  if (total[0] == 0 || total[1] == 0) return {};
  std::vector<ReliabilityBin> result(bins, {0, 0, 0});
  std::vector<double> weights(bins);
  for (size_t i = 0; i < labels.size(); ++i) {
    const size_t bin = std::min(bins - 1, static_cast<size_t>(probabilities[i] * static_cast<double>(bins)));
    const double weight = 1.0 / total[labels[i]];
    ++result[bin].count;
    result[bin].mean_score += weight * probabilities[i];
    result[bin].positive_share += weight * labels[i];
    weights[bin] += weight;
  }
  for (size_t bin = 0; bin < bins; ++bin) {
    result[bin].mean_score /= weights[bin];
    result[bin].positive_share /= weights[bin];
  }
  std::erase_if(result, [](const ReliabilityBin& bin) { return bin.count == 0; });
  return result;
}

}  // namespace metarnn
