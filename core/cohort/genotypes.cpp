#include "core/cohort/genotypes.h"

#include <fmt/core.h>

#include "core/genome/variant.h"

namespace metarnn {

std::optional<Position> parse_site_position(std::string_view text) {
  return text == "0" ? Position(0) : parse_position(text);
}

std::string contig_key(std::string_view contig) {
  if (const auto known = parse_contig(contig)) return std::string(name(*known));
  // PLINK numbers the pseudo-autosomal regions apart, but gives them X's positions.
  if (contig == "23" || contig == "25" || contig == "XY") return "X";
  return contig == "24" ? "Y" : contig == "26" ? "MT" : std::string(contig);
}

std::string allele_key(std::string_view contig, Position position, std::string_view ref,
                       std::string_view alt) {
  // The contig plays no part in trimming.
  const auto trimmed = make_variant({Contig::x, position}, ref, alt);
  return fmt::format("{}:{}:{}:{}", contig_key(contig),
                     (trimmed ? trimmed->locus.position : position).one_based(), trimmed ? trimmed->ref : ref,
                     trimmed ? trimmed->alt : alt);
}

void Genotypes::count_minor_allele(size_t people) {
  called = people - missing.size();
  missing_rate = static_cast<double>(missing.size()) / static_cast<double>(people);
  double copies = 0;
  for (const Carrier& carrier : carriers) copies += carrier.dosage;
  if (copies > called || (copies == called && counts_ref)) {
    std::vector<float> others(people, 2);
    for (const auto& [person, dosage] : carriers) others[person] -= dosage;
    for (const uint32_t person : missing) others[person] = 0;
    carriers = {};
    copies = 0;
    for (uint32_t person = 0; person < people; ++person) {
      if (others[person] > 0) carriers.push_back({person, others[person]});
      copies += others[person];
    }
    counts_ref = !counts_ref;
  }
  minor_frequency = called == 0 ? 0 : copies / (2.0 * called);
}

}  // namespace metarnn
