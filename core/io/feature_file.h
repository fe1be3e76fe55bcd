// The YAML file that lists a store's features and comparison columns. docs/features.md describes it.
#pragma once

#include <optional>

#include "core/io/config.h"
#include "core/io/store_writer.h"

namespace metarnn {

struct FeatureFile {
  std::string name;  // for messages
  StoreColumns columns;
  std::optional<Assembly> assembly;  // of a plain table whose header does not show it
};

// A file's `base` is looked for beside it, and then in `shipped_folder`. It may list comparisons alone.
FeatureFile read_feature_file(const Path& path, const Path& shipped_folder = {});
// A feature file's `features` and `comparisons`, which is also how stores and datasets record their columns.
std::string to_yaml(const StoreColumns& columns);
StoreColumns parse_columns(const Config& config);

}  // namespace metarnn
