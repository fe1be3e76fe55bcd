// Feature files as users name them, and which shipped one fits a source.
#pragma once

#include <string>

#include "core/io/feature_file.h"
#include "core/io/table_reader.h"

namespace metarnn::cli {

// A path, or the name of a shipped file.
FeatureFile load_feature_file(const Path& name);

// What to do about a source that lacks columns which the feature file `name` needs.
std::string advise_on_features(const Path& name, const TableLayout& source);

}  // namespace metarnn::cli
