// The tests of every set of a group file, as a table with the columns of GMMAT's SMMAT.
#pragma once

#include <span>

#include "assoc/set_tests.h"
#include "assoc/single_variants.h"
#include "core/io/group_file.h"

namespace metarnn::assoc {

struct SetOptions {
  VariantFilter filter{.most_frequency = 0.01};
  bool count_minor = true;  // otherwise ALT
  bool correct_skew = true;
  // A variant weighs its group file's weight times this beta density at its minor allele's frequency.
  double beta_a = 1;
  double beta_b = 25;
  SetTestChoice tests;
};

inline constexpr SetOptions kGmmatSetOptions{{.least_frequency = 1e-7}, false, false};

// `genotypes` has been through match_people.
Tally write_set_tests(const FittedCohort& null, GenotypeReader& genotypes, std::span<const GroupRow> groups,
                      const SetOptions& options, TextWriter& output);

}  // namespace metarnn::assoc
