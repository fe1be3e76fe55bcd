// Tables with a row a sample: binary traits, and the strata that samples belong to.
#pragma once

#include <unordered_map>

#include "core/cohort/variant_calls.h"
#include "core/io/file_format.h"

namespace metarnn {

class TableLayout;
struct TableOptions;

// The header of such a table, or of a list of calls, is the line that names the samples' column.
TableOptions sample_table_options();
// The column named sample, isolate, id or the like; otherwise the first.
size_t sample_column(const TableLayout& layout);

// Besides 1 and 0, true and false, yes and no, and case and control. Letter case is ignored.
struct LabelWords {
  std::vector<std::string> positive;
  std::vector<std::string> negative;
};

enum class AbsentTrait : uint8_t { refuse, unknown };

// With no `traits`, every column but the samples' is one.
TraitTable read_trait_table(const Path& path, const std::vector<std::string>& traits, AbsentTrait absent,
                            const LabelWords& words, Provenance& provenance);

// Each sample's cell in one column, but for missing ones.
std::unordered_map<std::string, std::string> read_strata(const Path& path, const std::string& column);

}  // namespace metarnn
