// Bayesian optimisation of anything that reports a loss epoch by epoch.
#pragma once

#include <functional>

#include "train/search/trial.h"

namespace metarnn {

class TrialLog;

// Fitting the Gaussian process takes time as the cube of this.
inline constexpr size_t kMostTrials = 500;

struct SearchPlan {
  SearchSpace space;
  size_t trials = 40;
  // At most this many run at once. Trial i is chosen and judged by trials up to i - parallel alone, however
  // many more have finished, so results depend on this number, and not on threads, timing or interruptions.
  size_t parallel = 4;
  bool stop_hopeless = true;
  uint64_t seed = 1;
  std::optional<Candidate> first;  // a good guess; the nearest candidate is tried first
};

struct SearchTask {
  // Takes an epoch's loss, and says whether to go on. A loss that is not finite ends the trial as diverged.
  using Report = std::function<bool(double loss)>;

  // Reports at least once. Several threads call it at once.
  std::function<void(const Candidate&, const Report&)> run;
  // Both are optional. `ended` sees each trial that this search ran, one at a time.
  std::function<double(const Candidate&)> cost;
  std::function<void(const Trial&)> ended;
};

// The trials, in order; fewer than planned if the space runs out. Those that `log` has are not run again, and
// the others are added to it as they end.
std::vector<Trial> run_search(const SearchPlan& plan, const SearchTask& task, TrialLog* log = nullptr);

}  // namespace metarnn
