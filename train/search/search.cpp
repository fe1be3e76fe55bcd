#include "train/search/search.h"

#include <tbb/parallel_pipeline.h>

#include <chrono>
#include <cmath>

#include "train/search/proposal.h"
#include "train/search/trial_log.h"

namespace metarnn {
namespace {

// Losses are rounded as the log prints them, so that a resumed search sees what the first one saw.
constexpr int kLossDigits = 7;

void run_trial(Trial& trial, std::span<const Trial> rivals, const SearchTask& task) {
  const auto started = std::chrono::steady_clock::now();
  task.run(trial.candidate, [&](double loss) {
    if (std::isfinite(loss)) {
      trial.losses.push_back(round_to_digits(loss, kLossDigits));
      if (is_hopeless(trial, rivals)) trial.end = TrialEnd::stopped;
    } else {
      trial.end = TrialEnd::diverged;
    }
    return trial.end == TrialEnd::finished;
  });
  trial.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  if (task.cost) trial.cost = task.cost(trial.candidate);
}

}  // namespace

std::vector<Trial> run_search(const SearchPlan& plan, const SearchTask& task, TrialLog* log) {
  std::vector<Trial> trials(plan.trials);
  std::vector<Candidate> proposed;
  std::mutex ending;
  // The pipeline holds `parallel` trials and lets them go in order, so these have ended when `index` begins.
  const auto known_to = [&](size_t index) {
    return std::span<const Trial>(trials).first(index < plan.parallel ? 0 : index + 1 - plan.parallel);
  };

  const auto next_candidate = [&](size_t index) -> std::optional<Candidate> {
    if (index == plan.trials) return {};
    if (const auto logged = log != nullptr ? log->find(index + 1) : std::nullopt) return logged->candidate;
    if (index == 0 && plan.first) return from_unit_cube(plan.space, to_unit_cube(plan.space, *plan.first));
    const auto known = known_to(index);
    return propose(plan.space, known, std::span(proposed).subspan(known.size()), plan.seed);
  };
  const auto begin = [&](tbb::flow_control& flow) {
    const size_t index = proposed.size();
    if (const auto candidate = next_candidate(index)) {
      trials[index] = {index + 1, proposed.emplace_back(*candidate)};
    } else {
      flow.stop();
    }
    return index;
  };
  const auto run = [&](size_t index) {
    if (auto logged = log != nullptr ? log->find(index + 1) : std::nullopt) {
      trials[index] = std::move(*logged);
      return index;
    }
    run_trial(trials[index], plan.stop_hopeless ? known_to(index) : std::span<const Trial>(), task);
    const std::scoped_lock lock(ending);
    if (log != nullptr) log->add(trials[index]);
    if (task.ended) task.ended(trials[index]);
    return index;
  };
  tbb::parallel_pipeline(
      plan.parallel, tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, begin) &
                         tbb::make_filter<size_t, size_t>(tbb::filter_mode::parallel, run) &
                         tbb::make_filter<size_t, void>(tbb::filter_mode::serial_in_order, [](size_t) {}));
  trials.resize(proposed.size());
  return trials;
}

}  // namespace metarnn
