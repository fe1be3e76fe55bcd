// One candidate, tried.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "train/search/space.h"

namespace metarnn {

enum class TrialEnd : uint8_t { finished, stopped, diverged };

std::string_view name(TrialEnd end);

struct Trial {
  size_t number = 0;  // from 1
  Candidate candidate;
  std::vector<double> losses;  // after each epoch; all finite
  TrialEnd end = TrialEnd::finished;
  double cost = 0;  // of using what it trained
  double seconds = 0;

  // The least loss of the first epochs; infinite if there were none.
  double loss_within(size_t epochs) const;
  // The least loss; infinite if it diverged.
  double loss() const;
};

// Whether a trial in progress is behind the median of the finished ones at the same epoch, and would not
// catch the best of them even if it gained as much again as in the later half of its epochs.
bool is_hopeless(const Trial& trial, std::span<const Trial> earlier);

// The earliest of those with the least loss; null if all diverged.
const Trial* best_trial(std::span<const Trial> trials);

}  // namespace metarnn
