#include "core/io/variant_columns.h"

#include "core/text.h"

namespace metarnn {
namespace {

using Names = std::initializer_list<std::string_view>;

// variant_summary has both spellings of a variant, and only the VCF one has the bases of an indel.
const Names kContigNames{"chr", "chrom", "chromosome", "contig", "seqnames"};
const Names kPositionNames{"pos", "PositionVCF", "position", "pos(1-based)", "start"};
const Names kRefNames{"ref", "ReferenceAlleleVCF", "ReferenceAllele", "ref_allele", "reference"};
const Names kAltNames{"alt", "AlternateAlleleVCF", "AlternateAllele", "alt_allele", "alternate"};

std::optional<LocusColumns> named_for(const TableLayout& layout, Assembly assembly) {
  const bool old = assembly == Assembly::grch37;
  const auto position = old ? layout.find({"hg19_pos", "hg19_pos(1-based)", "grch37_pos"})
                            : layout.find({"hg38_pos", "hg38_pos(1-based)", "grch38_pos"});
  if (!position) return {};
  const auto contig = old ? layout.find({"hg19_chr", "grch37_chr"}) : layout.find({"hg38_chr", "grch38_chr"});
  return LocusColumns{contig ? *contig : layout.require(kContigNames), *position, assembly};
}

}  // namespace

std::vector<std::string> variant_header_hints() {
  return {kRefNames.begin(), kRefNames.end()};
}

std::optional<LocusColumns> find_locus_columns(const TableLayout& layout, Assembly preferred) {
  if (const auto named = named_for(layout, preferred)) return named;
  const Assembly other = other_than(preferred);
  const auto named = named_for(layout, other);
  const auto position = layout.find(kPositionNames);
  if (!position) return named;
  // Beside a column that is named for one assembly, as in dbNSFP, the plain one is on the other.
  return LocusColumns{layout.require(kContigNames), *position,
                      named ? std::optional(preferred) : std::nullopt};
}

LocusColumns require_locus_columns(const TableLayout& layout, Assembly preferred) {
  if (const auto found = find_locus_columns(layout, preferred)) return *found;
  return {layout.require(kContigNames), layout.require(kPositionNames)};
}

std::optional<size_t> find_alt_column(const TableLayout& layout) {
  return layout.find(kAltNames);
}
size_t require_ref_column(const TableLayout& layout) {
  return layout.require(kRefNames);
}
size_t require_alt_column(const TableLayout& layout) {
  return layout.require(kAltNames);
}

bool is_minor_sequence(std::string_view name) {
  const std::string lower = to_lower(name.starts_with("chr") ? name.substr(3) : name);
  return lower.find('_') != std::string::npos || lower.starts_with("gl0") || lower.starts_with("ki2") ||
         lower.starts_with("un");
}

std::optional<Locus> read_locus(const TableReader& table, const LocusColumns& columns) {
  const std::string_view chromosome = table.cell(columns.contig);
  const std::string_view position_text = table.cell(columns.position);
  // variant_summary writes -1 for a variant that it cannot place.
  if (is_missing(chromosome) || is_missing(position_text) || position_text == "-1") return {};
  const auto contig = parse_contig(chromosome);
  if (!contig) {
    if (!is_minor_sequence(chromosome))
      table.reject_cell(columns.contig, "a chromosome: 1 to 22, X, Y or MT");
    return {};
  }
  const auto position = parse_position(position_text);
  if (!position) table.reject_cell(columns.position, "a position");
  return Locus{*contig, *position};
}

std::string_view read_allele(const TableReader& table, size_t column) {
  const std::string_view cell = table.cell(column);
  if (is_missing(cell) || cell.starts_with('<')) return ".";
  if (cell.find_first_not_of("ACGTNRYSWKMBDHVacgtnryswkmbdhv*") != std::string_view::npos) {
    table.reject_cell(column, "one allele, spelled as in a VCF");
  }
  return cell;
}

}  // namespace metarnn
