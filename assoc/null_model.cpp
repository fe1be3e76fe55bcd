#include "assoc/null_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "assoc/fit.h"
#include "assoc/matrix.h"
#include "core/error.h"
#include "core/io/kinship_file.h"
#include "core/io/text_writer.h"
#include "core/text.h"

namespace metarnn::assoc {
namespace {

// Of a term's variance, left after the terms before it.
constexpr double kRedundantShare = 1e-9;

[[noreturn]] void reject_no_overlap(std::string_view file, std::span<const std::string> ids,
                                    std::span<const std::string> wanted) {
  reject("{}: has none of the people with phenotypes. Its ids are like {}, and theirs like {}", file,
         quote(ids.empty() ? "" : ids.front()), quote(wanted.front()));
}

bool nobody_found(std::span<const uint32_t> places) {
  return std::ranges::count(places, kNobody) == std::ssize(places);
}

}  // namespace

Cohort read_cohort(const Path& phenotypes, const PhenotypeColumns& columns, std::span<const Path> kinships,
                   std::optional<double> kinship_diagonal, Provenance& provenance, Tally& counts) {
  Cohort cohort = read_phenotypes(phenotypes, columns, provenance, counts);
  for (const Path& path : kinships) {
    KinshipFile file = read_kinship(path, kinship_diagonal, provenance);
    const std::vector<uint32_t> found = match_ids(cohort.ids, file.ids);
    if (nobody_found(found)) reject_no_overlap(path.string(), file.ids, cohort.ids);
    const std::vector<uint32_t> places = match_ids(file.ids, cohort.ids);
    counts.add_if_any("people of a kinship file who are not analysed", std::ranges::count(places, kNobody));
    renumber(file.matrix, places);
    file.matrix.name =
        kinships.size() == 1 ? "kinship" : fmt::format("kinship{}", cohort.kinships.size() + 1);
    Kinship& kinship = cohort.kinships.emplace_back(std::move(file.matrix));
    if (file.lists_everyone) {
      counts.add_if_any("people left out: not in a kinship file", keep_found(cohort, found));
      continue;
    }
    for (uint32_t person = 0; person < found.size(); ++person) {
      if (found[person] == kNobody) kinship.entries.push_back({person, person, *kinship_diagonal});
    }
    counts.add_if_any("people in no pair of a kinship file, taken as unrelated",
                      std::ranges::count(found, kNobody));
  }
  counts.add_if_any("further rows of people already seen, modelled as repeated measures",
                    cohort.observations.size() - cohort.ids.size());
  add_individual_effect(cohort);
  return cohort;
}

void add_individual_effect(Cohort& cohort) {
  if (cohort.observations.size() == cohort.ids.size() && cohort.observations.family != Family::poisson)
    return;
  Kinship& individual = cohort.kinships.emplace_back(Kinship{"individual"});
  for (uint32_t person = 0; person < cohort.ids.size(); ++person)
    individual.entries.push_back({person, person, 1});
}

std::vector<bool> find_redundant(std::span<const Term> terms) {
  std::vector<bool> redundant;
  std::vector<std::vector<double>> basis;  // orthonormal
  for (const Term& term : terms) {
    if (basis.empty()) basis.emplace_back(term.values.size(), 1 / std::sqrt(term.values.size()));
    std::vector<double> rest = term.values;
    for (double& value : rest) value -= term.values.front();  // so that a constant becomes exactly zero
    add_scaled(rest, -dot(rest, basis[0]), basis[0]);
    const double whole = dot(rest, rest);
    for (const std::vector<double>& direction : basis) add_scaled(rest, -dot(rest, direction), direction);
    const double left = dot(rest, rest);
    redundant.push_back(!(left > kRedundantShare * whole));
    if (redundant.back()) continue;
    for (double& value : rest) value /= std::sqrt(left);
    basis.push_back(std::move(rest));
  }
  return redundant;
}

FittedCohort fit_null_model(Cohort cohort, Tally& counts) {
  Observations& observations = cohort.observations;
  std::vector<Term> terms = std::exchange(observations.covariates, {});
  if (observations.size() < terms.size() + 2) {
    reject("{} rows are too few for a model with {} covariate terms", observations.size(), terms.size());
  }
  terms.push_back(observations.outcome);
  const std::vector<bool> redundant = find_redundant(terms);
  if (redundant.back()) {
    reject("the outcome {} is constant among the {} people analysed, or the covariates determine it",
           quote(observations.outcome.name), with_commas(cohort.ids.size()));
  }
  for (size_t j = 0; j + 1 < terms.size(); ++j) {
    if (redundant[j]) {
      counts.add(fmt::format("term left out, {}: constant, or a combination of earlier terms",
                             quote(terms[j].name)));
    } else {
      observations.covariates.push_back(std::move(terms[j]));
    }
  }
  for (const Kinship& kinship : cohort.kinships) {
    const auto positive_diagonal = [](const Kinship::Entry& at) {
      return at.row == at.column && at.value > 0;
    };
    if (std::ranges::none_of(kinship.entries, positive_diagonal)) {
      reject(
          "the matrix {} has only zeros on its diagonal, which must hold each person's relationship to "
          "themselves",
          quote(kinship.name));
    }
  }
  MixedFit fit = fit_mixed_model(observations, cohort.kinships);
  return {std::move(cohort), std::move(fit)};
}

FittedCohort match_people(FittedCohort null, GenotypeReader& genotypes, Tally& counts) {
  const std::vector<uint32_t> found = match_ids(null.cohort.ids, genotypes.samples());
  if (nobody_found(found)) reject_no_overlap(genotypes.name(), genotypes.samples(), null.cohort.ids);
  if (const size_t absent = keep_found(null.cohort, found); absent > 0) {
    counts.add("people left out: not genotyped (the null model was refitted without them)", absent);
    null = fit_null_model(std::move(null.cohort), counts);
  }
  genotypes.select(null.cohort.ids);
  counts.add_if_any("samples left out: not in the null model",
                    genotypes.samples().size() - null.cohort.ids.size());
  counts.add("people analysed", null.cohort.ids.size());
  return null;
}

std::string estimates_text(const FittedCohort& null) {
  const auto& [cohort, fit] = null;
  std::string text = fmt::format("term\tvalue\nn\t{}\nobservations\t{}\niterations\t{}\n", cohort.ids.size(),
                                 cohort.observations.size(), fit.iterations);
  const auto add = [&](const std::string& term, double value) {
    text += fmt::format("{}\t{:.9g}\n", text_cell(term), value);
  };
  add("theta_dispersion", fit.dispersion);
  for (size_t k = 0; k < fit.variances.size(); ++k) add("theta_" + cohort.kinships[k].name, fit.variances[k]);
  for (const auto& [prefix, values] :
       {std::pair("beta_", &fit.coefficients), {"se_", &fit.standard_errors}}) {
    for (size_t j = 0; j < values->size(); ++j) {
      add(prefix + (j == 0 ? "(Intercept)" : cohort.observations.covariates[j - 1].name), (*values)[j]);
    }
  }
  return text;
}

}  // namespace metarnn::assoc
