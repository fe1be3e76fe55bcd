#include "cli/feature_files.h"

#include <fmt/core.h>

#include "cli/shipped_configs.h"
#include "core/io/column_cells.h"
#include "core/text.h"

namespace metarnn::cli {
namespace {

// How well a feature file suits a source.
struct Fit {
  std::string name;
  size_t features = 0;  // that the source has
  size_t sources = 0;   // the columns of those
  std::vector<std::string> lacking;

  Fit(std::string file_name, const FeatureFile& file, const TableLayout& source)
      : name(std::move(file_name)) {
    for (const Column& column : file.columns.features) {
      if (absent_sources({&column, 1}, source).empty()) {
        ++features;
        sources += column.sources.size();
      } else {
        lacking.push_back(column.name);
      }
    }
  }

  auto merit() const { return std::tuple(features, lacking.empty(), sources); }
};

}  // namespace

FeatureFile load_feature_file(const Path& name) {
  const std::vector<Path> shipped = shipped_configs("features");
  return read_feature_file(find_config(name, "features"),
                           shipped.empty() ? Path() : shipped[0].parent_path());
}

std::string advise_on_features(const Path& name, const TableLayout& source) {
  Fit best(name.string(), load_feature_file(name), source);
  for (const Path& path : shipped_configs("features")) {
    Fit fit(path.stem().string(), read_feature_file(path), source);
    if (fit.merit() > best.merit()) best = std::move(fit);
  }
  if (best.lacking.empty()) return fmt::format("This source fits --features {}", best.name);
  if (best.lacking.size() > best.features) {
    return "No shipped feature file fits this source. List its own columns in one, as docs/features.md shows";
  }
  return fmt::format(
      "No shipped feature file fits this source. To go without what it lacks, use a feature file of two "
      "lines:\n"
      "  base: {}\n  drop: [{}]",
      best.name, join(best.lacking, ", "));
}

}  // namespace metarnn::cli
