// The model with no variant in it: from a phenotype table and kinship files to a fit.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/cohort/cohort.h"
#include "core/io/file_format.h"
#include "core/io/genotype_file.h"
#include "core/io/phenotype_table.h"
#include "core/tally.h"

namespace metarnn::assoc {

// The people who have a complete row and are in every kinship file, with the effect below where it applies.
Cohort read_cohort(const Path& phenotypes, const PhenotypeColumns& columns, std::span<const Path> kinships,
                   std::optional<double> kinship_diagonal, Provenance& provenance, Tally& counts);

// Adds the identity matrix, "individual", for a random intercept of each person: if some have several rows,
// or for a count, since real counts vary more than a Poisson's and would otherwise give false hits.
void add_individual_effect(Cohort& cohort);

// For each of `terms`, whether it is constant or a combination of those before it.
std::vector<bool> find_redundant(std::span<const Term> terms);

// Leaves out redundant covariates, which changes no test. An outcome that cannot be modelled is an error.
FittedCohort fit_null_model(Cohort cohort, Tally& counts);

// Tells `genotypes` which of its samples is which person. People whom it lacks are left out and the model is
// fitted again, since a score is valid only among the people to whom the model was fitted.
FittedCohort match_people(FittedCohort null, GenotypeReader& genotypes, Tally& counts);

// `term` and `value`, tab-separated: the sample size, the variances, the coefficients and their errors.
std::string estimates_text(const FittedCohort& null);

}  // namespace metarnn::assoc
