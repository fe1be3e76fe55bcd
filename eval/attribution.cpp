#include "eval/attribution.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.h"

namespace metarnn {
namespace {

constexpr size_t kWindowBudget = 32'768;
constexpr size_t kFewestPairs = 4;
constexpr size_t kMostPairs = 256;
// Windows scored at once, which bounds memory when a window has thousands of values.
constexpr size_t kBatchWindows = 256;

// A float's steps near 1 leave no log odds beyond this.
double log_odds(float score) {
  constexpr double kLeast = 0x1p-24;
  const double p = std::clamp<double>(score, kLeast, 1 - kLeast);
  return std::log(p / (1 - p));
}

// The log odds with none of `order`'s values in place, then after each. `full` holds one window.
std::vector<double> walk(const WindowScorer& scorer, const Windows& full, std::span<const size_t> order) {
  Windows current = full;
  std::ranges::fill(current.x, 0.0F);
  Windows batch{full.rows, full.features};
  std::vector<float> scores(order.size() + 1);
  for (size_t step = 0; step <= order.size(); ++step) {
    if (step > 0) current.x[order[step - 1]] = full.x[order[step - 1]];
    batch.add(current, 0);
    if (batch.size() < kBatchWindows && step < order.size()) continue;
    scorer.score(batch, std::span(scores).subspan(step + 1 - batch.size(), batch.size()));
    batch.clear();
  }
  std::vector<double> result(scores.size());
  std::ranges::transform(scores, result.begin(), log_odds);
  return result;
}

Attribution attribute_both_ways(const WindowScorer& scorer, const Windows& full, std::vector<size_t> order) {
  Attribution result{.features = full.features, .contributions = std::vector<double>(full.x.size())};
  for (int way = 0; way < 2; ++way) {
    const std::vector<double> steps = walk(scorer, full, order);
    for (size_t i = 0; i < order.size(); ++i) result.contributions[order[i]] += (steps[i + 1] - steps[i]) / 2;
    result.baseline = steps.front();
    result.log_odds = steps.back();
    std::ranges::reverse(order);
  }
  return result;
}

}  // namespace

double Attribution::of_feature(size_t feature) const {
  double sum = 0;
  for (size_t i = feature; i < contributions.size(); i += features) sum += contributions[i];
  return sum;
}

double Attribution::of_row(size_t row) const {
  const std::span<const double> values = std::span(contributions).subspan(row * features, features);
  return std::accumulate(values.begin(), values.end(), 0.0);
}

Attribution attribute(const WindowScorer& scorer, const Windows& windows, size_t window) {
  Windows full{windows.rows, windows.features};
  full.add(windows, window);
  std::vector<size_t> values;
  for (size_t i = 0; i < full.x.size(); ++i) {
    if (full.x[i] != 0) values.push_back(i);
  }
  const size_t pairs = std::clamp(kWindowBudget / (2 * values.size() + 2), kFewestPairs, kMostPairs);
  std::vector<Attribution> samples(pairs);
  tbb::parallel_for(size_t{0}, pairs, [&](size_t pair) {
    std::vector<size_t> order = values;
    Random(1, pair).shuffle(order);
    samples[pair] = attribute_both_ways(scorer, full, std::move(order));
  });

  const auto count = static_cast<double>(pairs);
  Attribution mean = samples.front();
  for (size_t i = 0; i < mean.contributions.size(); ++i) {
    mean.contributions[i] = 0;
    for (const Attribution& sample : samples) mean.contributions[i] += sample.contributions[i] / count;
  }
  const auto include_error = [&](double (Attribution::*sum)(size_t) const, size_t index) {
    const double center = (mean.*sum)(index);
    double squares = 0;
    for (const Attribution& sample : samples) squares += std::pow((sample.*sum)(index)-center, 2);
    mean.standard_error = std::max(mean.standard_error, std::sqrt(squares / (count - 1) / count));
  };
  for (size_t feature = 0; feature < full.features; ++feature)
    include_error(&Attribution::of_feature, feature);
  for (size_t row = 0; row < full.rows; ++row) include_error(&Attribution::of_row, row);
  return mean;
}

}  // namespace metarnn
