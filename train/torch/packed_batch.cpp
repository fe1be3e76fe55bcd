#include "train/torch/packed_batch.h"

#include <algorithm>
#include <numeric>

namespace metarnn {
namespace {

// A shuffled batch is not in the cache, so its rows are asked for well before they are copied.
constexpr size_t kRowsAhead = 24;
constexpr size_t kFloatsInCacheLine = 16;

// GCC drops a call to this as having no effect, unless it is inlined first.
[[gnu::always_inline]] inline void prefetch(std::span<const float> row) {
  for (size_t at = 0; at < row.size(); at += kFloatsInCacheLine) __builtin_prefetch(&row[at]);
  __builtin_prefetch(&row.back());
}

// Window w takes steps[w] steps, and row_of(w, step) is the row that it visits.
template <typename RowOf>
Walk make_walk(const std::vector<size_t>& steps, RowOf row_of) {
  std::vector<size_t> longest_first(steps.size());
  std::iota(longest_first.begin(), longest_first.end(), 0);
  std::ranges::sort(longest_first,
                    [&](size_t a, size_t b) { return steps[a] != steps[b] ? steps[a] > steps[b] : a < b; });
  Walk walk{.ends = std::vector<int64_t>(steps.size())};
  for (size_t step = 0; step < steps[longest_first.front()]; ++step) {
    int64_t& size = walk.step_sizes.emplace_back(0);
    for (const size_t window : longest_first) {
      if (steps[window] <= step) break;
      ++size;
      walk.ends[window] = std::ssize(walk.rows);
      walk.rows.push_back(row_of(window, step));
    }
  }
  return walk;
}

}  // namespace

PackedBatch pack_batch(const Windows& windows, Examples batch, VariantKind kind) {
  // The n-th live row of the batch's window w is source[start[w] + n].
  std::vector<std::span<const float>> source;
  std::vector<size_t> start;
  std::vector<size_t> live;
  std::array<std::vector<size_t>, 2> readout_steps;
  for (const uint32_t window : batch) {
    start.push_back(source.size());
    size_t before_center = 0;
    for (size_t row = 0; row < windows.rows; ++row) {
      if (!windows.live(window, row)) continue;
      source.push_back(windows.row(window, row));
      if (row < kSnvCenterRow) ++before_center;
    }
    live.push_back(source.size() - start.back());
    readout_steps[0].push_back(kind == VariantKind::snv ? before_center + 1 : live.back());
    readout_steps[1].push_back(kind == VariantKind::snv ? live.back() - before_center : live.back());
  }

  PackedBatch packed;
  std::vector<int64_t> place(source.size());  // in packed.x, for each entry of `source`
  int64_t placed = 0;
  packed.whole[0] =
      make_walk(live, [&](size_t window, size_t step) { return place[start[window] + step] = placed++; });
  packed.x.resize(source.size() * windows.features);
  for (size_t at = 0; at < source.size(); ++at) {
    if (at + kRowsAhead < source.size()) prefetch(source[at + kRowsAhead]);
    std::ranges::copy(source[at], &packed.x[place[at] * windows.features]);
  }
  const auto forward = [&](size_t window, size_t step) { return place[start[window] + step]; };
  const auto backward = [&](size_t window, size_t step) { return forward(window, live[window] - 1 - step); };
  packed.whole[1] = make_walk(live, backward);
  packed.to_readout = {make_walk(readout_steps[0], forward), make_walk(readout_steps[1], backward)};
  return packed;
}

}  // namespace metarnn
