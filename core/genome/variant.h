// A change to the genome, spelled as in a VCF.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "core/genome/codon.h"
#include "core/genome/locus.h"

namespace metarnn {

enum class VariantKind : uint8_t { snv, indel };

std::string_view name(VariantKind kind);
std::optional<VariantKind> parse_variant_kind(std::string_view text);

// `ref` and `alt` are upper-case ACGT; `locus` is the first base of `ref`.
struct Variant {
  Locus locus;
  std::string ref;
  std::string alt;

  bool is_snv() const { return ref.size() == 1 && alt.size() == 1; }
  // `17:7675088:C:T`
  std::string text() const;

  friend auto operator<=>(const Variant&, const Variant&) = default;
};

// Nothing unless both alleles are ACGT, in either case, and differ. Bases that both share are dropped from
// the end and then from the start, down to one base in the shorter: `CG>TG` is the SNV `C>T`.
std::optional<Variant> make_variant(Locus locus, std::string_view ref, std::string_view alt);
// Takes `17:7675088:C:T`, also with `-`, `_` or `>` between the parts.
std::optional<Variant> parse_variant(std::string_view text);

}  // namespace metarnn
