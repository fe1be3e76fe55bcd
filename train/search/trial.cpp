#include "train/search/trial.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace metarnn {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// Every trial runs this long, since early epochs say little.
constexpr size_t kFewestEpochs = 4;

}  // namespace

std::string_view name(TrialEnd end) {
  return std::array{"finished", "stopped", "diverged"}[static_cast<size_t>(end)];
}

double Trial::loss_within(size_t epochs) const {
  const auto first = std::span(losses).first(std::min(epochs, losses.size()));
  return first.empty() ? kInfinity : std::ranges::min(first);
}

double Trial::loss() const {
  return end == TrialEnd::diverged ? kInfinity : loss_within(losses.size());
}

bool is_hopeless(const Trial& trial, std::span<const Trial> earlier) {
  const size_t epochs = trial.losses.size();
  if (epochs < kFewestEpochs) return false;
  std::vector<double> rivals;
  for (const Trial& other : earlier) {
    if (other.end == TrialEnd::finished) rivals.push_back(other.loss_within(epochs));
  }
  if (rivals.empty()) return false;
  std::ranges::sort(rivals);
  const double recent_gain = trial.loss_within(epochs / 2) - trial.loss();
  return trial.loss() > rivals[rivals.size() / 2] && trial.loss() - recent_gain > best_trial(earlier)->loss();
}

const Trial* best_trial(std::span<const Trial> trials) {
  const auto best = std::ranges::min_element(trials, {}, &Trial::loss);
  return best != trials.end() && std::isfinite(best->loss()) ? &*best : nullptr;
}

}  // namespace metarnn
