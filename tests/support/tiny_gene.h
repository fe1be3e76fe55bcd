// A gene that is small enough to work out by hand, as dbNSFP text and as a store.
//
// GENE1 is on the forward strand of chromosome 1, and GRCh37 positions are 1000 higher. Both transcripts
// start with bases 101 to 107. TA, the canonical one, goes on with 201 to 205 and TB with 301 to 305, so the
// third codon is split. REF is always A. ALT C, G and T score the position plus 0, 3 and 6, and are missense
// but for the stop at 104:A:T. `other` is 0.25 on TA and 0.75 on TB. Only these have frequencies:
//
//              gnomAD_exomes  gnomAD_genomes  ExAC
//   101:A:C    0.01           0               0.002
//   102:A:C    0.3            0.2             0
#pragma once

#include <string>

#include "tests/support/files.h"

namespace metarnn::test {

// Writes gene.tsv, gene.yaml and gene.h5, and returns the path of the last.
std::string tiny_gene_store(const Scratch& folder, size_t block_rows = 1000);

}  // namespace metarnn::test
