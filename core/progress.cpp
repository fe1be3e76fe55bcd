#include "core/progress.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace metarnn {
namespace {

std::atomic<bool> bars_shown = false;
constexpr const char* kClearLine = "\r\x1b[K";

std::string abbreviate(double count) {
  if (count >= 1e9) return fmt::format("{:.1f}G", count / 1e9);
  if (count >= 1e6) return fmt::format("{:.1f}M", count / 1e6);
  if (count >= 1e3) return fmt::format("{:.1f}k", count / 1e3);
  return fmt::format("{:.3g}", count);
}

}  // namespace

void Progress::show_bars(bool show) {
  bars_shown = show;
}

Progress::Progress(std::string label, uint64_t total, std::string unit)
    : label_(std::move(label)), total_(total), unit_(std::move(unit)) {}

Progress::~Progress() {
  if (drawn_ != started_) std::fputs(kClearLine, stderr);
}

void Progress::advance(uint64_t count) {
  const auto done = static_cast<double>(done_ += count);
  if (!bars_shown || done == 0) return;
  const std::unique_lock lock(drawing_, std::try_to_lock);
  const Clock::time_point now = Clock::now();
  if (!lock || now - drawn_ < std::chrono::milliseconds(200)) return;
  drawn_ = now;

  const double rate = done / std::chrono::duration<double>(now - started_).count();
  std::string state = abbreviate(done) + " " + unit_;
  std::string left;
  if (total_ > 0) {
    constexpr size_t kWidth = 24;
    const double share = std::min(1.0, done / static_cast<double>(total_));
    const auto seconds = static_cast<int64_t>((1 - share) * static_cast<double>(total_) / rate);
    state = fmt::format("[{:<{}}] {:3.0f}%", std::string(static_cast<size_t>(share * kWidth), '#'), kWidth,
                        100 * share);
    left = fmt::format(", {}:{:02} left", seconds / 60, seconds % 60);
  }
  fmt::print(stderr, "{}{} {}  {} {}/s{}", kClearLine, label_, state, abbreviate(rate), unit_, left);
}

}  // namespace metarnn
