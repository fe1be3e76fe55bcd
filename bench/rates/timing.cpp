#include "bench/rates/timing.h"

#include <algorithm>
#include <chrono>
#include <future>

namespace metarnn::bench {
namespace {

template <typename Result>
std::vector<Result> on_each_thread(size_t threads, const std::function<Result(size_t)>& act) {
  std::vector<std::future<Result>> running(threads);
  for (size_t thread = 0; thread < threads; ++thread)
    running[thread] = std::async(std::launch::async, act, thread);
  std::vector<Result> results(threads);
  for (size_t thread = 0; thread < threads; ++thread) results[thread] = running[thread].get();
  return results;
}

}  // namespace

double rate_of(double seconds, size_t threads, const std::function<Step(size_t thread)>& make_step) {
  using Clock = std::chrono::steady_clock;
  const std::vector<Step> steps = on_each_thread(threads, make_step);
  const Clock::time_point start = Clock::now();
  const auto elapsed = [start] { return std::chrono::duration<double>(Clock::now() - start).count(); };
  const std::vector<size_t> done = on_each_thread<size_t>(threads, [&](size_t thread) {
    size_t own = steps[thread]();
    while (elapsed() < seconds) own += steps[thread]();
    return own;
  });
  size_t total = 0;
  for (const size_t own : done) total += own;
  return static_cast<double>(total) / elapsed();
}

double lane_rate(const Scorer& scorer, const Workload& workload, const Effort& effort) {
  std::vector<std::unique_ptr<Scorer::Lane>> lanes(effort.threads);
  const auto make_step = [&](size_t thread) -> Step {
    const PlannedBlock& block = workload.blocks[thread % workload.blocks.size()];
    if (lanes[thread] == nullptr) {
      lanes[thread] = scorer.open_lane();
      std::ranges::copy(block.codes,
                        lanes[thread]->codes(block.codes.size() / workload.columns.size()).begin());
    }
    return [&lane = *lanes[thread], &block] {
      lane.score(block.plan);
      return block.variants;
    };
  };
  rate_of(effort.seconds / 2, effort.threads, make_step);  // allocates, and solves for imputations
  return rate_of(effort.seconds, effort.threads, make_step);
}

double window_rate(const WindowScorer& scorer, const Windows& windows, const Effort& effort) {
  return rate_of(effort.seconds, effort.threads, [&](size_t) -> Step {
    std::vector<float> scores(windows.size());
    scorer.score(windows, scores);
    return [&scorer, &windows, scores]() mutable {
      scorer.score(windows, scores);
      return scores.size();
    };
  });
}

std::span<const float> score_block(Scorer::Lane& lane, const PlannedBlock& block, size_t columns) {
  std::ranges::copy(block.codes, lane.codes(block.codes.size() / columns).begin());
  return lane.score(block.plan);
}

}  // namespace metarnn::bench
