// The variants that samples carry: a sample-by-variant matrix, a list of samples and variants, or a VCF or
// BCF with consequences. docs/phenotype.md describes each.
#pragma once

#include "core/cohort/variant_calls.h"
#include "core/io/file_format.h"
#include "core/tally.h"

namespace metarnn {

// The kind of file is told from its content. It has at least one sample.
VariantCalls read_variant_calls(const Path& path, Provenance& provenance, Tally& counts);

// For the above.
class SniffedFile;
VariantCalls read_vcf_calls(SniffedFile file, Tally& counts);
// Refuses a file in which nearly every sample that lacks a variant is marked uncalled. Merging or pivoting
// single samples' calls does that, and those samples would be taken for likely carriers.
void require_absent_calls(const VariantCalls& calls, uint64_t absent, std::string_view advice);
// From `missense_variant&splice_region_variant`.
std::vector<std::string> consequence_terms(std::string_view consequence);

}  // namespace metarnn
