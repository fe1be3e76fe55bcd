// The columns in which a user's table spells out a variant, under the names that people and ClinVar give
// them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/genome/locus.h"
#include "core/io/table_reader.h"

namespace metarnn {

struct LocusColumns {
  size_t contig = 0;
  size_t position = 0;
  std::optional<Assembly> assembly;  // where the columns' names show it, as hg19_pos does
};

// For TableOptions.
std::vector<std::string> variant_header_hints();

// A table that names its columns for both assemblies gives those of `preferred`.
std::optional<LocusColumns> find_locus_columns(const TableLayout& layout, Assembly preferred);
LocusColumns require_locus_columns(const TableLayout& layout, Assembly preferred);
std::optional<size_t> find_alt_column(const TableLayout& layout);
size_t require_ref_column(const TableLayout& layout);
size_t require_alt_column(const TableLayout& layout);

// Names such as 1_KI270706v1_random, GL000192.1 and Un.
bool is_minor_sequence(std::string_view name);
// Nothing where the row has no position, or is on an unplaced or alternate sequence.
std::optional<Locus> read_locus(const TableReader& table, const LocusColumns& columns);
// "." for a missing or symbolic allele. Ambiguity codes, which ClinVar has, are let through.
std::string_view read_allele(const TableReader& table, size_t column);

}  // namespace metarnn
