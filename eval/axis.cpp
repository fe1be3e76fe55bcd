#include "eval/axis.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace metarnn {
namespace {

constexpr double kPixelsPerTick = 62;
constexpr double kSlack = 1e-9;  // for rounding error at the ends

// The least of 1, 2 and 5 times a power of ten that is at least `rough`.
double round_step(double rough) {
  const double power = std::pow(10.0, std::floor(std::log10(rough)));
  for (const double multiple : {1.0, 2.0, 5.0}) {
    if (multiple * power >= rough * (1 - kSlack)) return multiple * power;
  }
  return 10 * power;
}

}  // namespace

AxisScale::AxisScale(const Axis& axis, double least, double most, double from, double to)
    : logarithmic_(axis.logarithmic), from_(from), to_(to) {
  if (least > most) {
    least = axis.low.value_or(logarithmic_ ? 1 : 0);
    most = least + 1;
  }
  low_ = axis.low.value_or(least);
  high_ = std::max(low_, axis.high.value_or(most));
  const double tick_count = std::clamp(std::abs(to - from) / kPixelsPerTick, 5.0, 10.0);
  if (logarithmic_) {
    fit_logarithmic(axis, tick_count);
  } else {
    fit_linear(axis, tick_count);
  }
  if (!axis.ticks.empty()) ticks_ = axis.ticks;
  std::erase_if(ticks_, [&](const Tick& tick) { return !shows(tick.at); });
}

void AxisScale::fit_linear(const Axis& axis, double tick_count) {
  if (high_ - low_ <= kSlack * std::abs(high_)) {
    const double margin = axis.whole_numbers || high_ == 0 ? 1 : std::abs(high_) / 10;
    if (!axis.low) low_ -= margin;
    high_ += margin;
  }
  const double step = std::max(axis.whole_numbers ? 1.0 : 0.0, round_step((high_ - low_) / (tick_count + 1)));
  const double first = std::floor(low_ / step + kSlack);
  const double last = std::ceil(high_ / step - kSlack);
  if (!axis.low && axis.ticks.empty()) low_ = first * step;
  if (!axis.high && axis.ticks.empty()) high_ = last * step;
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + kSlack)));
  for (int i = 0; i <= last - first; ++i) {
    const double at = (first + i) * step + 0.0;  // the sum turns -0 into 0
    const bool plain = decimals <= 5 && step < 1e6;
    ticks_.push_back({at, plain ? fmt::format("{:.{}f}", at, decimals) : fmt::format("{:g}", at)});
  }
}

void AxisScale::fit_logarithmic(const Axis& axis, double tick_count) {
  const int first = static_cast<int>(std::floor(std::log10(low_) + kSlack));
  const int last = std::max(first + 1, static_cast<int>(std::ceil(std::log10(high_) - kSlack)));
  if (!axis.low) low_ = std::pow(10.0, first);
  if (!axis.high || high_ <= low_) high_ = std::pow(10.0, last);
  const int stride = static_cast<int>(std::ceil((last - first) / (tick_count + 1)));
  for (int exponent = first; exponent <= last; exponent += stride) {
    for (const double multiple : {1.0, 2.0, 5.0}) {
      if (multiple > 1 && last - first > 2) break;
      const double at = multiple * std::pow(10.0, exponent);
      ticks_.push_back({at, fmt::format("{:g}", at)});
    }
  }
}

bool AxisScale::shows(double value) const {
  return value >= low_ - kSlack * std::abs(low_) && value <= high_ + kSlack * std::abs(high_);
}

double AxisScale::pixel(double value) const {
  value = std::clamp(value, low_, high_);
  const double share =
      logarithmic_ ? std::log(value / low_) / std::log(high_ / low_) : (value - low_) / (high_ - low_);
  return std::lerp(from_, to_, share);
}

}  // namespace metarnn
