// Score and Wald tests of one variant at a time, as tables with GMMAT's columns. Both count ALT, or column 6
// of a .bim file. `genotypes` has been through match_people.
#pragma once

#include <cmath>
#include <span>
#include <string>

#include "core/cohort/cohort.h"
#include "core/io/genotype_file.h"
#include "core/io/text_writer.h"
#include "core/tally.h"

namespace metarnn::assoc {

// Monomorphic variants never pass.
struct VariantFilter {
  double least_frequency = 0;  // of the minor allele
  double most_frequency = 0.5;
  double most_missing = 1;

  // Counts a variant that fails by its reason.
  bool passes(const Genotypes& genotypes, Tally& counts) const;
};

Tally write_score_tests(const FittedCohort& null, GenotypeReader& genotypes, const VariantFilter& filter,
                        TextWriter& output);

struct WaldTest {
  double effect = NAN;  // of ALT
  double standard_error = NAN;
  std::string_view outcome = "variants tested";

  double p_value() const;
};

// Refits the whole model, variances included, with the variant as a covariate. NaN where that fails.
WaldTest wald_test(const FittedCohort& null, const Genotypes& genotypes);

// `variants` are ids or like `17:7675088:C:T`. One that the file
// lacks is an error.
Tally write_wald_tests(const FittedCohort& null, GenotypeReader& genotypes,
                       std::span<const std::string> variants, TextWriter& output);

// A tab and the number, or `NA` for NaN.
void append_cell(std::string& row, double value);

}  // namespace metarnn::assoc
