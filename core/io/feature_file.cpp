#include "core/io/feature_file.h"

#include <set>

#include "core/error.h"
#include "core/text.h"

namespace metarnn {
namespace {

bool flag(const Config& config, std::string_view key) {
  const Config* value = config.find(key);
  return value != nullptr && value->boolean();
}

Column parse_column(const Config& config) {
  config.allow_only({"name", "columns", "range", "damaging", "frequency", "uses_frequency"});
  Column column{config.require("name").text()};
  const Config* sources = config.find("columns");
  column.sources = sources != nullptr ? sources->texts() : std::vector{column.name};
  if (column.sources.empty()) sources->reject("must name at least one column");
  column.is_frequency = flag(config, "frequency");
  column.uses_frequency = column.is_frequency || flag(config, "uses_frequency");
  if (column.is_frequency) {
    for (const char* key : {"range", "damaging"}) {
      if (const Config* value = config.find(key)) value->reject("does not apply to a frequency");
    }
    return column;
  }

  const Config& range = config.require("range");
  const std::vector<Config> ends = range.items();
  if (ends.size() != 2) range.reject("must be [lowest, highest], with decimal points");
  constexpr double kWidest = 1e30;
  column.low = ends[0].number(-kWidest, kWidest);
  column.high = ends[1].number(-kWidest, kWidest);
  if (column.low >= column.high) range.reject("must be [lowest, highest], with the lowest first");

  const Config& damaging = config.require("damaging");
  column.low_is_damaging = equals_ignoring_case(damaging.text(), "low");
  if (!column.low_is_damaging && !equals_ignoring_case(damaging.text(), "high"))
    damaging.reject("must be low or high");
  return column;
}

std::vector<Column> parse_list(const Config& list) {
  std::vector<Column> columns;
  std::set<std::string> seen;
  for (const Config& item : list.items()) {
    columns.push_back(parse_column(item));
    if (!seen.insert(columns.back().name).second)
      item.reject(fmt::format("has {} twice", quote(columns.back().name)));
  }
  if (columns.size() > kMostColumns)
    list.reject(fmt::format("has more than the limit of {} entries", kMostColumns));
  return columns;
}

std::string list_to_yaml(std::span<const Column> columns) {
  std::string yaml;
  for (const Column& column : columns) {
    std::vector<std::string> sources;
    for (const std::string& source : column.sources) sources.push_back(yaml_string(source));
    yaml += fmt::format(
        "\n  - {{name: {}, columns: [{}], {}}}", yaml_string(column.name), join(sources, ", "),
        column.is_frequency
            ? "frequency: true"
            : fmt::format("range: [{}, {}], damaging: {}, uses_frequency: {}", column.low, column.high,
                          column.low_is_damaging ? "low" : "high", column.uses_frequency));
  }
  return yaml;
}

}  // namespace

StoreColumns parse_columns(const Config& config) {
  const Config& features = config.require("features");
  StoreColumns columns{parse_list(features)};
  if (columns.features.empty()) features.reject("must list at least one feature");
  if (const Config* comparisons = config.find("comparisons")) columns.comparisons = parse_list(*comparisons);
  return columns;
}

FeatureFile read_feature_file(const Path& path) {
  const Config config = Config::load(path);
  config.allow_only({"assembly", "features", "comparisons"});
  FeatureFile file{path.string(), parse_columns(config)};
  if (const Config* assembly = config.find("assembly")) {
    file.assembly = parse_assembly(assembly->text());
    if (!file.assembly) assembly->reject("must be GRCh38 or GRCh37");
  }
  return file;
}

std::string to_yaml(const StoreColumns& columns) {
  return fmt::format("features:{}\ncomparisons:{}\n", list_to_yaml(columns.features),
                     list_to_yaml(columns.comparisons));
}

}  // namespace metarnn
