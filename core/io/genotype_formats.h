// The readers behind open_genotypes, and what those of VCF and BCF share.
#pragma once

#include "core/cohort/cohort.h"
#include "core/io/genotype_file.h"

namespace metarnn {

class SniffedFile;

std::unique_ptr<GenotypeReader> open_plink_genotypes(std::span<const Path> files);
// Parses on all threads, but cannot take over a pipe whose first bytes were already looked at.
std::unique_ptr<GenotypeReader> open_vcf_text_genotypes(const Path& path, GenotypeField field);
std::unique_ptr<GenotypeReader> open_htslib_genotypes(SniffedFile file, GenotypeField field);

// Turns the calls of one record into Genotypes, one an ALT allele. Its errors lack the file and the line.
class RecordCalls {
 public:
  static constexpr int kNoAllele = -1;

  // `site.alt` lists the ALT alleles with commas between, or is `.`.
  RecordCalls(const GenotypeSite& site, const SiteFilter& wanted);

  bool any_wanted() const;
  // Which field to read from a record that has those stated.
  GenotypeField choose(GenotypeField asked, bool has_hard_calls, bool has_dosages);

  // A call with any allele unknown is missing. A haploid call counts as homozygous, as it does in PLINK.
  void add_call(uint32_t person, std::span<const int> alleles);
  // One an ALT allele, NaN if unknown; or a single NaN. `alleles` is the person's call, if the record has
  // calls. It shows a haploid, whose dosage runs to 1, and stands in for an absent dosage unless DS was asked
  // for.
  void add_dosages(uint32_t person, std::span<const float> dosages, std::span<const int> alleles);
  void move_to(std::vector<Genotypes>& batch);

 private:
  std::vector<Genotypes> alts_;
  std::vector<bool> wanted_;
  bool insists_on_dosages_ = false;
};

}  // namespace metarnn
