// What a search chooses among, and its map onto the unit cube, where the Gaussian process lives.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace metarnn {

struct Hyperparameter {
  // It matters only where an earlier one is at least this, as a third layer's width needs three layers.
  struct Condition {
    size_t parent;
    double at_least;
  };

  std::string name;
  double low = 0;
  double high = 1;
  double step = 0;  // 0 for any value; otherwise low, low + step and so on
  bool log = false;
  std::optional<Condition> condition;
};

using SearchSpace = std::vector<Hyperparameter>;
// A value for each hyperparameter, in its own units. One that does not matter has its lowest.
using Candidate = std::vector<double>;

bool matters(const Hyperparameter& hyperparameter, const Candidate& candidate);
// Any point, even outside the cube, gives a valid candidate, with values that are short to write down.
Candidate from_unit_cube(const SearchSpace& space, std::span<const double> point);
std::vector<double> to_unit_cube(const SearchSpace& space, const Candidate& candidate);

double round_to_digits(double value, int significant_digits);

}  // namespace metarnn
