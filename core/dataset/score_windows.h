#pragma once

#include <vector>

#include "core/model/scorer.h"

namespace metarnn {

// One score for each window, computed on all threads.
std::vector<float> score_windows(const WindowScorer& scorer, const Windows& windows);

}  // namespace metarnn
