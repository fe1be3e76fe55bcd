#include "core/dataset/score_windows.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

namespace metarnn {

std::vector<float> score_windows(const WindowScorer& scorer, const Windows& windows) {
  constexpr size_t kBatchWindows = 1024;
  std::vector<float> scores(windows.size());
  tbb::parallel_for(size_t{0}, windows.size(), kBatchWindows, [&](size_t first) {
    const size_t count = std::min(kBatchWindows, windows.size() - first);
    Windows batch{windows.rows, windows.features};
    for (size_t i = 0; i < count; ++i) batch.add(windows, first + i);
    scorer.score(batch, std::span(scores).subspan(first, count));
  });
  return scores;
}

}  // namespace metarnn
