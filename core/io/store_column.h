#pragma once

#include <string_view>

#include "core/io/store.h"

namespace metarnn {

// What `--column` names: a comparison column, or failing that a feature. Any other name is an InputError.
Column require_column(const Store& store, std::string_view name);

}  // namespace metarnn
