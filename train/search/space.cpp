#include "train/search/space.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace metarnn {
namespace {

constexpr int kDigits = 4;

// Each value of a grid has an equal share of the unit interval.
double grid_size(const Hyperparameter& h) {
  return std::floor((h.high - h.low) / h.step + 1e-9) + 1;
}

double from_unit(const Hyperparameter& h, double unit) {
  if (h.step > 0) return h.low + h.step * std::min(std::floor(unit * grid_size(h)), grid_size(h) - 1);
  return h.log ? h.low * std::pow(h.high / h.low, unit) : h.low + unit * (h.high - h.low);
}

double to_unit(const Hyperparameter& h, double value) {
  if (h.high == h.low) return 0.5;
  value = std::clamp(value, h.low, h.high);
  if (h.step > 0) return ((value - h.low) / h.step + 0.5) / grid_size(h);
  return h.log ? std::log(value / h.low) / std::log(h.high / h.low) : (value - h.low) / (h.high - h.low);
}

}  // namespace

double round_to_digits(double value, int significant_digits) {
  return parse_number(fmt::format("{:.{}g}", value, significant_digits)).value_or(value);
}

bool matters(const Hyperparameter& hyperparameter, const Candidate& candidate) {
  const auto& condition = hyperparameter.condition;
  return !condition || candidate[condition->parent] >= condition->at_least;
}

Candidate from_unit_cube(const SearchSpace& space, std::span<const double> point) {
  Candidate candidate;
  for (const Hyperparameter& h : space) {
    const double value =
        round_to_digits(from_unit(h, std::clamp(point[candidate.size()], 0.0, 1.0)), kDigits);
    candidate.push_back(matters(h, candidate) ? std::clamp(value, h.low, h.high) : h.low);
  }
  return candidate;
}

std::vector<double> to_unit_cube(const SearchSpace& space, const Candidate& candidate) {
  std::vector<double> point;
  for (const Hyperparameter& h : space) {
    point.push_back(matters(h, candidate) ? to_unit(h, candidate[point.size()]) : 0.5);
  }
  return point;
}

}  // namespace metarnn
