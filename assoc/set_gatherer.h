// Collects the genotypes of each set of a group file in one pass over a genotype file. A set is handed over,
// and its memory freed, as soon as all its variants have gone by, or all their chromosomes.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "assoc/single_variants.h"
#include "core/io/group_file.h"

namespace metarnn::assoc {

// A set's covariance takes the square of this in memory, and the cube in time.
inline constexpr size_t kMostSetVariants = 10'000;

struct GatheredSet {
  struct Member {
    std::shared_ptr<const Genotypes> genotypes;
    double weight;
    bool alt_is_minor;  // ALT as the group file has it
  };

  size_t index;  // among SetGatherer::names
  std::vector<Member> members;
};

class SetGatherer {
 public:
  // Keeps `genotypes`, for its name and kind.
  SetGatherer(std::span<const GroupRow> rows, const GenotypeReader& genotypes, const VariantFilter& filter);

  // In order of first appearance.
  const std::vector<std::string>& names() const { return names_; }
  // Thread-safe, even during `add`.
  bool wants(const GenotypeSite& site) const;
  // In file order.
  void add(Genotypes genotypes);
  // At the end of the file. It is an error if no row was found.
  Tally finish();
  // The sets that are complete, for the caller to take.
  std::vector<GatheredSet>& ready() { return ready_; }

 private:
  struct Use {
    uint32_t set;
    double weight;
  };
  struct Allele {
    std::vector<Use> uses;
    bool found = false;
    bool found_swapped = false;
    bool passed = false;  // its chromosome went by without it
  };
  struct OpenSet {
    size_t awaited = 0;
    std::vector<GatheredSet::Member> members;
  };

  Allele* find(const GenotypeSite& site, bool swapped);
  void leave_contig(const std::string& contig);
  void settle(const Allele& allele);

  const GenotypeReader& genotypes_;
  VariantFilter filter_;
  std::vector<std::string> names_;
  std::vector<OpenSet> sets_;
  std::unordered_map<std::string, Allele> alleles_;  // by allele_key
  std::unordered_map<std::string, std::vector<Allele*>> by_contig_;
  std::string contig_;
  std::vector<GatheredSet> ready_;
  Tally counts_;
};

}  // namespace metarnn::assoc
