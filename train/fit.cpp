#include "train/fit.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>

#include "core/random.h"

namespace metarnn {
namespace {

// A smaller gain in the validation loss, as a share of it, does not renew the patience.
constexpr double kLeastGain = 2e-4;

}  // namespace

size_t batch_size(const Schedule& schedule, size_t examples) {
  return schedule.batch_size > 0 ? schedule.batch_size : std::clamp<size_t>(examples / 32, 16, 256);
}

Fit fit(Learner& learner, const Split& split, const Schedule& schedule, uint64_t seed,
        const std::function<bool(const Epoch&)>& go_on) {
  std::vector<uint32_t> order = split.training;
  const size_t count = order.size();
  // Batches are of even size: a last one of a few examples would jolt the weights.
  const size_t batches = (count - 1) / batch_size(schedule, count) + 1;
  const double horizon = std::max(1.0, schedule.averaging * static_cast<double>(batches));
  Update update{schedule.learning_rate, schedule.l2 / static_cast<double>(count)};
  Random random(seed);
  const bool validates = !split.validation.empty();

  Fit result;
  double steps = 0;
  double to_beat = std::numeric_limits<double>::infinity();
  for (size_t waited = 0; result.epochs.size() < schedule.epochs && waited < schedule.patience;) {
    const auto started = std::chrono::steady_clock::now();
    random.shuffle(order);
    double total = 0;
    for (size_t batch = 0; batch < batches && std::isfinite(total); ++batch) {
      const size_t first = batch * count / batches;
      const size_t size = (batch + 1) * count / batches - first;
      // At first the average spans only the last quarter of the steps, and so forgets the initial weights.
      update.averaging = 1 / std::clamp(++steps / 4, 1.0, horizon);
      total += learner.step(Examples(order).subspan(first, size), update) * static_cast<double>(size);
    }
    const double training_loss = total / static_cast<double>(count);
    const double loss = validates && std::isfinite(total) ? learner.loss(split.validation) : training_loss;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started;
    result.epochs.push_back({training_loss, loss, elapsed.count()});
    result.diverged = !std::isfinite(loss);

    const bool better = result.weights.empty() || loss < result.epochs[result.best].validation_loss;
    if (!result.diverged && (better || !validates)) {
      result.best = result.epochs.size() - 1;
      result.weights = learner.weights();
    }
    waited = loss < to_beat || !validates ? 0 : waited + 1;
    if (waited == 0) to_beat = loss * (1 - kLeastGain);
    if (!go_on(result.epochs.back()) || result.diverged) break;
  }
  return result;
}

}  // namespace metarnn
