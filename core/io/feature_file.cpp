#include "core/io/feature_file.h"

#include <set>

#include "core/error.h"
#include "core/text.h"

namespace metarnn {
namespace {

constexpr int kMostBases = 8;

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
  if (column.high - column.low < 1 / kWidest)
    range.reject("must be [lowest, highest], with the lowest first");

  const Config& damaging = config.require("damaging");
  column.low_is_damaging = equals_ignoring_case(damaging.text(), "low");
  if (!column.low_is_damaging && !equals_ignoring_case(damaging.text(), "high"))
    damaging.reject(fmt::format("is {}, but must be low or high", quote(damaging.text())));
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
    sources.reserve(column.sources.size());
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

// A column of the same name is replaced where it stands, and the others go at the end.
void merge(std::vector<Column>& columns, const Config* list) {
  if (list == nullptr) return;
  for (Column& column : parse_list(*list)) {
    if (const auto known = find_column(columns, column.name)) {
      columns[*known] = std::move(column);
    } else {
      columns.push_back(std::move(column));
    }
  }
  if (columns.size() > kMostColumns) {
    list->reject(fmt::format("has, with its base, more than the limit of {} entries", kMostColumns));
  }
}

void drop(StoreColumns& columns, const Config& list) {
  for (const std::string& name : list.texts()) {
    const auto named = [&](const Column& column) { return column.name == name; };
    if (std::erase_if(columns.features, named) + std::erase_if(columns.comparisons, named) == 0) {
      list.reject(fmt::format("names {}, which the base does not have.{}", quote(name),
                              suggestion(name, names(columns.features))));
    }
  }
}

Path find_base(const Config& base, const Path& path, const Path& shipped_folder) {
  const std::string& name = base.text();
  std::error_code ignored;
  for (const Path& folder : {path.parent_path(), shipped_folder}) {
    for (const Path& file : {folder / name, folder / (name + ".yaml")}) {
      if (is_regular_file(file, ignored) && !equivalent(file, path, ignored)) return file;
    }
  }
  base.reject(
      fmt::format("is {}, which is neither a file beside this one nor a shipped feature file", quote(name)));
}

FeatureFile read_with_bases(const Path& path, const Path& shipped_folder, int depth) {
  const Config config = Config::load(path);
  config.allow_only({"base", "drop", "assembly", "features", "comparisons"});
  FeatureFile file;
  if (const Config* base = config.find("base")) {
    if (depth == kMostBases)
      base->reject(fmt::format("leads through more than the limit of {} files", kMostBases));
    file = read_with_bases(find_base(*base, path, shipped_folder), shipped_folder, depth + 1);
  }
  file.name = path.string();
  if (const Config* dropped = config.find("drop")) drop(file.columns, *dropped);
  merge(file.columns.features, config.find("features"));
  merge(file.columns.comparisons, config.find("comparisons"));
  if (file.columns == StoreColumns{}) config.reject("must list at least one column under 'features'");
  if (const Config* assembly = config.find("assembly")) {
    file.assembly = parse_assembly(assembly->text());
    if (!file.assembly) assembly->reject("must be GRCh38 or GRCh37");
  }
  return file;
}

}  // namespace

StoreColumns parse_columns(const Config& config) {
  const Config& features = config.require("features");
  StoreColumns columns{parse_list(features)};
  if (columns.features.empty()) features.reject("must list at least one feature");
  if (const Config* comparisons = config.find("comparisons")) columns.comparisons = parse_list(*comparisons);
  return columns;
}

FeatureFile read_feature_file(const Path& path, const Path& shipped_folder) {
  return read_with_bases(path, shipped_folder, 0);
}

std::string to_yaml(const StoreColumns& columns) {
  return fmt::format("features:{}\ncomparisons:{}\n", list_to_yaml(columns.features),
                     list_to_yaml(columns.comparisons));
}

}  // namespace metarnn
