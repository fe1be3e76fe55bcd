// Which samples carry which variants, in any organism, and the samples' binary traits.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace metarnn {

// What a variant does to one gene.
struct GeneEffect {
  std::string gene;
  std::vector<std::string> terms;  // such as `missense`: Sequence Ontology's, without `_variant`

  friend bool operator==(const GeneEffect&, const GeneEffect&) = default;
};

struct CalledVariant {
  std::string name;  // from a VCF, as allele_key gives it
  std::vector<GeneEffect> effects;
};

// Indices of variants. They may repeat, and a variant that is in both lists is carried.
struct SampleCalls {
  std::string name;
  std::vector<uint32_t> carried;
  std::vector<uint32_t> uncalled;  // not sequenced, or of unknown genotype
};

struct VariantCalls {
  std::string file;
  std::vector<CalledVariant> variants;
  std::vector<SampleCalls> samples;  // in the file's order; no two have one name
  bool from_vcf = false;
  std::vector<std::string> contigs;  // of a VCF, as contig_key gives them
};

enum class TraitLabel : uint8_t { negative, positive, unknown };

struct TraitTable {
  std::string file;
  std::vector<std::string> traits;
  std::vector<std::string> samples;
  std::vector<std::vector<TraitLabel>> labels;  // [sample][trait]
};

}  // namespace metarnn
