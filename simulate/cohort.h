// A simulated study of families on a simulated genome. Each trait has a few causal genes, and in those it is
// the pathogenic variants that act on it.
#pragma once

#include <vector>

#include "core/io/file_descriptor.h"
#include "core/tally.h"
#include "simulate/genome.h"

namespace metarnn::simulate {

struct CohortOptions {
  uint64_t people = 0;
  double variants_per_codon = 0.1;  // drawn; the rarest may find no carrier
  uint64_t traits = 1;
  uint64_t causal_genes = 3;  // for each trait
  double effect = 0.5;        // of one pathogenic allele, in standard deviations
  double cases = 0.3;
  bool plink = false;
};

// Liabilities have variance 1, of which this much is polygenic.
inline constexpr double kHeritability = 0.4;

// 1 for this share of the people, those with the highest liabilities, and 0 for the rest.
std::vector<double> disease_status(const std::vector<double>& liabilities, double cases);

// Writes pheno.tsv, kinship.tsv, causal.tsv, and cohort.vcf.gz or cohort.bed, .bim and .fam.
Tally write_cohort(const Genome& genome, const CohortOptions& options, const Path& folder);

}  // namespace metarnn::simulate
