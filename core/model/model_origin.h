#pragma once

#include <algorithm>

#include "core/model/model.h"
#include "core/model/score.h"

namespace metarnn {

// What a table of the model's scores records, and what a calibration of them is bound to.
inline ScoreOrigin model_origin(const Model& model) {
  return {model.checksum, {.uses_frequency = std::ranges::count(model.preprocessing.uses_frequency, 1) > 0}};
}

}  // namespace metarnn
