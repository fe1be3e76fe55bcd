// A plot's axis: its range, its ticks, and where a value falls on it.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace metarnn {

struct Tick {
  double at;
  std::string text;
};

struct Axis {
  std::string label;
  // By default, round numbers that hold the data.
  std::optional<double> low;
  std::optional<double> high;
  bool logarithmic = false;
  bool whole_numbers = false;  // as for epochs
  std::vector<Tick> ticks;     // by default, round numbers
};

// An axis fitted to data and laid out in pixels.
class AxisScale {
 public:
  // The data span [least, most], or are absent if least > most. The low end falls on pixel `from`.
  AxisScale(const Axis& axis, double least, double most, double from, double to);

  bool shows(double value) const;
  // Values beyond an end fall on it.
  double pixel(double value) const;
  const std::vector<Tick>& ticks() const { return ticks_; }

 private:
  void fit_linear(const Axis& axis, double tick_count);
  void fit_logarithmic(const Axis& axis, double tick_count);

  bool logarithmic_;
  double low_;
  double high_;
  double from_;
  double to_;
  std::vector<Tick> ticks_;
};

}  // namespace metarnn
