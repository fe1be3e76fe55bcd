#include "train/recipe_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "core/random.h"
#include "core/text.h"
#include "core/version.h"
#include "train/network_training.h"
#include "train/recipe_space.h"
#include "train/search/trial_log.h"

namespace metarnn {

double scoring_cost(const Shape& shape, double live_rows) {
  double cost = 0;
  size_t inputs = shape.inputs;
  for (size_t layer = 0; layer < shape.gru.size(); ++layer) {
    const size_t units = shape.gru[layer];
    // The two directions of a missense model's last layer stop where they meet.
    const bool meet = shape.kind == VariantKind::snv && layer + 1 == shape.gru.size();
    cost += (meet ? live_rows + 1 : 2 * live_rows) * static_cast<double>(3 * units * (inputs + units));
    inputs = 2 * units;
  }
  for (const size_t units : shape.dense) cost += static_cast<double>(units * std::exchange(inputs, units));
  return std::round(cost + static_cast<double>(inputs));
}

std::string trial_log_name(const Recipe& recipe, const Dataset& dataset, std::string_view dataset_checksum) {
  // A search may be continued with more trials, or for a larger ensemble or a refit.
  Recipe single = recipe;
  single.ensemble = 1;
  single.refit = false;
  const SearchPlan& plan = *recipe.search;
  std::string identity = fmt::format("{} {} {} {} {}", program_version(), dataset_checksum, plan.parallel,
                                     plan.stop_hopeless, recipe_yaml(single, dataset));
  for (const Hyperparameter& h : plan.space) {
    identity += fmt::format("{} {} {} {} {}\n", h.name, h.low, h.high, h.step, h.log);
  }
  return fmt::format("trials-{:012x}.tsv", stable_hash(identity) >> 16);
}

RecipeSearch search_recipes(const TrainingSet& set, const Recipe& recipe, const Engine& engine,
                            const Path& log_path, const std::function<void(std::string_view)>& say) {
  const SearchPlan& plan = *recipe.search;
  TrialLog log(log_path, plan.space);
  size_t resumed = 0;
  for (size_t number = 1; number <= plan.trials; ++number) resumed += log.find(number) ? 1 : 0;
  if (resumed > 0) say(fmt::format("Resuming with {} trials from {}", resumed, log_path.string()));

  const double live_rows =
      static_cast<double>(std::ranges::count(set.windows.mask, 1)) / static_cast<double>(set.windows.size());
  SearchTask task;
  task.run = [&](const Candidate& candidate, const SearchTask::Report& report) {
    train_network(set, with_candidate(recipe, candidate), 0, engine,
                  [&](const Epoch& epoch) { return report(epoch.validation_loss); });
  };
  task.cost = [&](const Candidate& candidate) {
    return scoring_cost(with_candidate(recipe, candidate).shape, live_rows);
  };
  task.ended = [&](const Trial& trial) {
    say(fmt::format("Trial {}/{}: loss {:.5f}, {} after {} epochs ({:.1f} s); {}; scoring cost {}",
                    trial.number, plan.trials, trial.loss(), name(trial.end), trial.losses.size(),
                    trial.seconds, with_candidate(recipe, trial.candidate).shape.text(),
                    with_commas(static_cast<uint64_t>(trial.cost))));
  };

  std::vector<Trial> trials = run_search(plan, task, &log);
  const Trial* best = best_trial(trials);
  if (best == nullptr) {
    reject("{}: every trial diverged. Search lower learning rates", log_path.string());
  }
  Recipe winner = with_candidate(recipe, best->candidate);
  return {std::move(winner), std::move(trials), resumed};
}

}  // namespace metarnn
