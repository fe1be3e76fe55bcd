#pragma once

#include <string_view>

#include "core/io/store.h"
#include "core/model/score.h"

namespace metarnn {

// What `--column` names: a comparison column, or failing that a feature. Any other name is an InputError.
ScoreOrigin require_column(const Store& store, std::string_view name);

}  // namespace metarnn
