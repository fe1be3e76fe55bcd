#include "train/split.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/random.h"

namespace metarnn {
namespace {

using ClassCounts = std::array<double, 2>;

constexpr int kAttempts = 50;
// A division is good enough when each class's share is about this close. Large groups may not allow it.
constexpr double kTolerance = 0.02;

ClassCounts plus(const ClassCounts& a, const ClassCounts& b) {
  return {a[0] + b[0], a[1] + b[1]};
}

}  // namespace

std::optional<Split> stratified_split(std::span<const std::vector<uint32_t>> groups,
                                      std::span<const uint8_t> labels, double share, uint64_t seed) {
  std::vector<ClassCounts> counts(groups.size());
  ClassCounts total{};
  for (size_t group = 0; group < groups.size(); ++group) {
    for (const uint32_t example : groups[group]) ++counts[group][labels[example]];
    total = plus(total, counts[group]);
  }
  if (total[0] == 0 || total[1] == 0) return {};
  const auto miss = [&](const ClassCounts& taken) {
    return std::hypot(taken[0] / total[0] - share, taken[1] / total[1] - share);
  };

  // In random order, a group goes to validation if it brings that side nearer its target, or a class it
  // lacks.
  Random random(seed);
  std::vector<size_t> order(groups.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<bool> best;
  double least_miss = 2;
  for (int attempt = 0; attempt < kAttempts && least_miss > kTolerance; ++attempt) {
    random.shuffle(order);
    std::vector<bool> validates(groups.size());
    ClassCounts taken{};
    for (const size_t group : order) {
      const ClassCounts with = plus(taken, counts[group]);
      if (with[0] == total[0] || with[1] == total[1]) continue;
      const bool lacking = (taken[0] == 0 && with[0] > 0) || (taken[1] == 0 && with[1] > 0);
      validates[group] = lacking || miss(with) < miss(taken);
      if (validates[group]) taken = with;
    }
    if (taken[0] > 0 && taken[1] > 0 && miss(taken) < least_miss) {
      least_miss = miss(taken);
      best = std::move(validates);
    }
  }
  if (best.empty()) return {};

  Split split;
  for (size_t group = 0; group < groups.size(); ++group) {
    std::vector<uint32_t>& side = best[group] ? split.validation : split.training;
    side.insert(side.end(), groups[group].begin(), groups[group].end());
  }
  std::ranges::sort(split.training);
  std::ranges::sort(split.validation);
  return split;
}

}  // namespace metarnn
