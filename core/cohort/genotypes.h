// One allele's genotypes in a cohort, held as the carriers of the minor allele: small for a rare variant.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/genome/locus.h"

namespace metarnn {

// As the genotype file spells it. Any contig and any allele will do.
struct GenotypeSite {
  std::string id;
  std::string contig;
  Position position;
  std::string ref;           // column 5 of a .bim file
  std::string alt;           // column 6
  std::string centimorgans;  // .bim files only
};

// Also takes 0, which is a telomere in VCF and an unknown place in PLINK.
std::optional<Position> parse_site_position(std::string_view text);
// The same for `1` and `chr1`, and for `X` and PLINK's `23`.
std::string contig_key(std::string_view contig);
// `17:7675088:C:T`: the same for all spellings of a contig, and whatever bases pad both alleles.
std::string allele_key(std::string_view contig, Position position, std::string_view ref,
                       std::string_view alt);

struct Genotypes {
  struct Carrier {
    uint32_t person;
    float dosage;  // in (0, 2]
  };

  GenotypeSite site;
  std::vector<Carrier> carriers;
  std::vector<uint32_t> missing;
  bool counts_ref = false;  // whether `carriers` carry something other than ALT
  bool from_dosages = false;
  // These three are set by count_minor_allele, and the frequencies are among the people called.
  uint32_t called = 0;
  double minor_frequency = 0;
  double missing_rate = 0;

  // Makes `carriers` those of the minor allele; of ALT, if both are equally common.
  void count_minor_allele(size_t people);
  double alt_frequency() const { return counts_ref ? 1 - minor_frequency : minor_frequency; }
};

}  // namespace metarnn
