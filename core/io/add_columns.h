// Copies a store, with more columns joined to it from a user's table.
#pragma once

#include <optional>

#include "core/io/feature_file.h"
#include "core/io/keyed_table.h"

namespace metarnn {

struct AddRequest {
  Path store;
  Path table;
  Path output;
  FeatureFile features;
  std::optional<JoinKey> key;
  std::optional<Assembly> assembly;  // of the table
  std::string command;
};

// Returns each new column's coverage, and what was skipped. A table that matches nothing, or whose REF bases
// show the wrong assembly, is an InputError.
Tally add_columns(const AddRequest& request);

}  // namespace metarnn
