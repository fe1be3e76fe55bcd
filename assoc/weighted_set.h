// Testing one set of variants, from their genotypes and weights.
#pragma once

#include <span>

#include "assoc/score_model.h"
#include "assoc/set_tests.h"

namespace metarnn::assoc {

struct SetResult {
  double burden_score = kNoValue;
  double burden_variance = kNoValue;
  SetPValues p;
};

// Each column is a variant's genotypes times its weight. Where the model corrects for skew, the burden test
// takes the saddlepoint p-value, and the others take variances rescaled to agree with the saddlepoint (Zhao
// et al. 2020).
SetResult test_set(const ScoreModel& model, std::span<const SparseVector> columns, SetTestChoice choice);

}  // namespace metarnn::assoc
