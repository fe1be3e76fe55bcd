// The YAML files that come with the program, which users may name instead of giving a path.
#pragma once

#include <string_view>
#include <vector>

#include "core/io/file_descriptor.h"

namespace metarnn::cli {

// The files in one folder of configs/ ("" or "features"), sorted.
std::vector<Path> shipped_configs(std::string_view folder);

// A file that exists is itself. Otherwise `snv`, `snv.yaml` and `configs/snv.yaml` all name the shipped one.
Path find_config(const Path& name, std::string_view folder);

}  // namespace metarnn::cli
