#include "core/io/store_column.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace metarnn {

ScoreOrigin require_column(const Store& store, std::string_view name) {
  std::vector<Column> columns = store.columns().comparisons;
  std::ranges::copy(store.columns().features, std::back_inserter(columns));
  if (const std::optional<size_t> found = find_column(columns, name)) {
    return {"", columns[*found], *found >= store.columns().comparisons.size() && store.has_codons()};
  }
  reject("{}: has no column {}.{} It has {}", store.name(), quote(name), suggestion(name, names(columns)),
         join(names(columns), ", "));
}

}  // namespace metarnn
