// The tests of a set of variants, given their weighted scores U and the covariance V of those (Chen et al.
// 2019): burden, SKAT, SKAT-O and the hybrid test E.
#pragma once

#include <limits>
#include <span>

#include "assoc/matrix.h"

namespace metarnn::assoc {

inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

struct SetTestChoice {
  bool burden = true;
  bool skat = true;
  bool skat_o = true;
  bool hybrid = true;
};

// A test that was not chosen may be left as kNoValue.
struct SetPValues {
  double burden = kNoValue;
  double skat = kNoValue;
  double skat_o = kNoValue;
  double least = kNoValue;      // over SKAT-O's grid
  double least_rho = kNoValue;  // where that was
  double hybrid = kNoValue;
};

// `burden` is the p-value of the sum of the scores, or kNoValue if that sum has no variance.
SetPValues test_scores(std::span<const double> scores, Matrix covariance, double burden,
                       SetTestChoice choice);

}  // namespace metarnn::assoc
