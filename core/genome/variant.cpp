#include "core/genome/variant.h"

#include <array>

#include "core/text.h"

namespace metarnn {
namespace {

std::optional<std::string> upper_case_bases(std::string_view text) {
  std::string bases(text);
  for (char& c : bases) {
    const auto base = parse_base(c);
    if (!base) return {};
    c = letter(*base);
  }
  return bases;
}

}  // namespace

std::string_view name(VariantKind kind) {
  return kind == VariantKind::snv ? "snv" : "indel";
}

std::optional<VariantKind> parse_variant_kind(std::string_view text) {
  if (equals_ignoring_case(text, "snv")) return VariantKind::snv;
  if (equals_ignoring_case(text, "indel")) return VariantKind::indel;
  return {};
}

std::string Variant::text() const {
  return std::string(name(locus.contig)) + ':' + std::to_string(locus.position.one_based()) + ':' + ref +
         ':' + alt;
}

std::optional<Variant> make_variant(Locus locus, std::string_view ref, std::string_view alt) {
  const auto from = upper_case_bases(ref);
  const auto to = upper_case_bases(alt);
  if (!from || !to || from->empty() || to->empty() || from == to) return {};
  ref = *from;
  alt = *to;
  while (ref.size() > 1 && alt.size() > 1 && ref.back() == alt.back()) {
    ref.remove_suffix(1);
    alt.remove_suffix(1);
  }
  while (ref.size() > 1 && alt.size() > 1 && ref.front() == alt.front()) {
    ref.remove_prefix(1);
    alt.remove_prefix(1);
    locus.position = locus.position + 1;
  }
  return Variant{locus, std::string(ref), std::string(alt)};
}

std::optional<Variant> parse_variant(std::string_view text) {
  // From the right, because a RefSeq accession has an underscore of its own.
  std::array<std::string_view, 3> parts;
  for (std::string_view& part : parts) {
    const size_t separator = text.find_last_of(":-_>");
    if (separator == std::string_view::npos) return {};
    part = text.substr(separator + 1);
    text = text.substr(0, separator);
  }
  const auto contig = parse_contig(text);
  const auto position = parse_position(parts[2]);
  if (!contig || !position) return {};
  return make_variant({*contig, *position}, parts[1], parts[0]);
}

}  // namespace metarnn
