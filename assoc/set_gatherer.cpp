#include "assoc/set_gatherer.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace metarnn::assoc {
namespace {

std::string key_of(const GenotypeSite& site, bool swapped) {
  return allele_key(site.contig, site.position, swapped ? site.alt : site.ref, swapped ? site.ref : site.alt);
}

}  // namespace

SetGatherer::SetGatherer(std::span<const GroupRow> rows, const GenotypeReader& genotypes,
                         const VariantFilter& filter)
    : genotypes_(genotypes), filter_(filter) {
  std::unordered_map<std::string_view, uint32_t> numbers;
  std::set<std::pair<const Allele*, uint32_t>> listed;
  for (const GroupRow& row : rows) {
    const auto [number, is_new_set] = numbers.emplace(row.set, names_.size());
    const uint32_t set = number->second;
    if (is_new_set) {
      names_.push_back(row.set);
      sets_.emplace_back();
    }
    Allele& allele = alleles_[allele_key(row.contig, row.position, row.ref, row.alt)];
    if (!listed.emplace(&allele, set).second) {
      counts_.add("group rows left out: repeated within their set");
      continue;
    }
    if (allele.uses.empty()) by_contig_[contig_key(row.contig)].push_back(&allele);
    allele.uses.push_back({set, row.weight});
    ++sets_[set].awaited;
  }
}

bool SetGatherer::wants(const GenotypeSite& site) const {
  return alleles_.contains(key_of(site, false)) || alleles_.contains(key_of(site, true));
}

SetGatherer::Allele* SetGatherer::find(const GenotypeSite& site, bool swapped) {
  const auto found = alleles_.find(key_of(site, swapped));
  return found == alleles_.end() ? nullptr : &found->second;
}

void SetGatherer::add(Genotypes genotypes) {
  const GenotypeSite& site = genotypes.site;
  Allele* const straight = find(site, false);
  Allele* const swapped = find(site, true);
  if (swapped != nullptr) swapped->found_swapped = true;
  Allele* allele = straight;
  if (genotypes_.is_plink() && swapped != nullptr) {
    // The order of a .bim file's alleles means nothing, so an insertion cannot be told from the deletion of
    // the same bases. If the groups have both, neither is used.
    if (straight != nullptr) straight->found_swapped = true;
    allele = straight == nullptr ? swapped : nullptr;
  }
  if (allele == nullptr) return;
  if (allele->found) return counts_.add("variants left out: repeated in the genotype file");
  if (allele->passed) {
    reject("{}: the variants of chromosome {} are not together. Sort the file", genotypes_.name(),
           quote(site.contig));
  }
  if (std::string contig = contig_key(site.contig); contig != contig_)
    leave_contig(std::exchange(contig_, contig));

  allele->found = true;
  if (filter_.passes(genotypes, counts_)) {
    counts_.add("variants used");
    counts_.add_if_any("variants read as dosages", genotypes.from_dosages ? 1 : 0);
    const bool alt_is_minor = genotypes.counts_ref == (allele == swapped);
    const auto shared = std::make_shared<const Genotypes>(std::move(genotypes));
    for (const auto& [set, weight] : allele->uses) {
      sets_[set].members.push_back({shared, weight, alt_is_minor});
      if (sets_[set].members.size() > kMostSetVariants) {
        reject(
            "the set {} has over {} variants that pass the filters, which is the limit. Split it, or keep "
            "fewer with --min-score of assoc groups",
            quote(names_[set]), with_commas(kMostSetVariants));
      }
    }
  }
  settle(*allele);
}

void SetGatherer::settle(const Allele& allele) {
  for (const Use& use : allele.uses) {
    OpenSet& set = sets_[use.set];
    if (--set.awaited == 0) ready_.push_back({use.set, std::move(set.members)});
  }
}

void SetGatherer::leave_contig(const std::string& contig) {
  const auto alleles = by_contig_.extract(contig);
  if (!alleles) return;
  for (Allele* allele : alleles.mapped()) {
    allele->passed = !allele->found;
    if (allele->passed) settle(*allele);
  }
}

Tally SetGatherer::finish() {
  while (!by_contig_.empty()) leave_contig(std::string(by_contig_.begin()->first));
  size_t found = 0;
  size_t swapped = 0;
  size_t absent = 0;
  for (const auto& [key, allele] : alleles_) {
    (allele.found ? found : allele.found_swapped ? swapped : absent) += allele.uses.size();
  }
  if (found == 0) {
    reject(
        "{}: has none of the groups' variants{}. Both files must be on one assembly and agree on REF and ALT",
        genotypes_.name(),
        swapped > 0 ? fmt::format(", though {} match with REF and ALT swapped", swapped) : "");
  }
  Tally counts;
  counts.add("group rows matched", found);
  counts.add_if_any("group rows left out: not in the genotype file", absent);
  counts.add_if_any(genotypes_.is_plink() ? "group rows left out: listed with their alleles in both orders"
                                          : "group rows left out: REF and ALT are swapped",
                    swapped);
  counts.add(counts_);
  return counts;
}

}  // namespace metarnn::assoc
