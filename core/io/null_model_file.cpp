#include "core/io/null_model_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace metarnn {
namespace {

constexpr FileFormat kFormat{"null model", 1};

std::string kinship_group(size_t index) {
  return fmt::format("kinships/{}/", index);
}

std::vector<double> read_finite(const Hdf5Reader& file, const std::string& name, size_t count) {
  std::vector<double> values = file.read<double>(name, count);
  file.check(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }),
             name + " holds a value that is not finite");
  return values;
}

void write_kinship(Hdf5Writer& file, const std::string& group, const Kinship& kinship) {
  const auto write = [&]<typename T>(const char* name, T Kinship::Entry::* member) {
    std::vector<T> values;
    values.reserve(kinship.entries.size());
    for (const Kinship::Entry& entry : kinship.entries) values.push_back(entry.*member);
    file.write(group + name, values);
  };
  file.write_text(group + "name", kinship.name);
  write("row", &Kinship::Entry::row);
  write("column", &Kinship::Entry::column);
  write("value", &Kinship::Entry::value);
}

Kinship read_kinship(const Hdf5Reader& file, const std::string& group, size_t people) {
  const std::vector<uint32_t> rows = file.read<uint32_t>(group + "row");
  const std::vector<uint32_t> columns = file.read<uint32_t>(group + "column", rows.size());
  const std::vector<double> values = read_finite(file, group + "value", rows.size());
  Kinship kinship{file.read_text(group + "name")};
  kinship.entries.reserve(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    file.check(columns[i] <= rows[i] && rows[i] < people, "a kinship entry is outside the lower triangle");
    kinship.entries.push_back({rows[i], columns[i], values[i]});
  }
  return kinship;
}

Observations read_observations(const Hdf5Reader& file, size_t people) {
  const auto family = parse_family(file.read_text("family"));
  file.check(family.has_value(), "the family is unknown");
  Observations observations{*family, file.read<uint32_t>("person")};
  const std::vector<uint32_t>& person = observations.person;
  const auto skips = [](uint32_t a, uint32_t b) { return b < a || b - a > 1; };
  file.check(people > 0 && observations.people() == people && person[0] == 0 &&
                 std::ranges::adjacent_find(person, skips) == person.end(),
             "the observations do not fit the people");
  const size_t count = person.size();
  observations.outcome = {file.read_text("outcome_name"), read_finite(file, "outcome", count)};
  observations.offset = read_finite(file, "offset", count);
  const std::vector<std::string> terms = file.read_strings("terms");
  file.check(!terms.empty(), "there is no intercept");
  for (size_t j = 1; j < terms.size(); ++j) {
    observations.covariates.push_back({terms[j], read_finite(file, fmt::format("covariates/{}", j), count)});
  }
  return observations;
}

}  // namespace

void write_null_model(Hdf5Writer& file, const FittedCohort& null, const Provenance& provenance) {
  const auto& [cohort, fit] = null;
  const Observations& observations = cohort.observations;
  file.write_strings("ids", cohort.ids);
  file.write_text("family", std::string(name(observations.family)));
  file.write("person", observations.person);
  file.write_text("outcome_name", observations.outcome.name);
  file.write("outcome", observations.outcome.values);
  file.write("offset", observations.offset);
  std::vector<std::string> terms{"(Intercept)"};
  for (const Term& covariate : observations.covariates) {
    file.write(fmt::format("covariates/{}", terms.size()), covariate.values);
    terms.push_back(covariate.name);
  }
  file.write_strings("terms", terms);
  std::vector<double> theta{fit.dispersion};
  std::string theta_text = fmt::format("dispersion {:.6g}", fit.dispersion);
  for (size_t k = 0; k < cohort.kinships.size(); ++k) {
    write_kinship(file, kinship_group(k), cohort.kinships[k]);
    theta.push_back(fit.variances[k]);
    theta_text += fmt::format("\n{} {:.6g}", cohort.kinships[k].name, fit.variances[k]);
  }
  file.write("theta", theta);
  file.write("coefficients", fit.coefficients);
  file.write("standard_errors", fit.standard_errors);
  file.write("linear_predictor", fit.linear_predictor);

  // What `metarnn info` shows. Nothing reads these back.
  file.set_attribute("family", std::string(name(observations.family)));
  file.set_attribute("outcome", observations.outcome.name);
  file.set_attribute("people", std::ssize(cohort.ids));
  file.set_attribute("observations", std::ssize(observations.person));
  file.set_attribute("variances", theta_text);
  for (size_t j = 0; j < terms.size(); ++j) {
    terms[j] += fmt::format(" {:.6g} (SE {:.6g})", fit.coefficients[j], fit.standard_errors[j]);
  }
  file.set_attribute("coefficients", join(terms, "\n"));
  finish_file(file, kFormat, provenance);
}

FittedCohort read_null_model(const Path& path) {
  const Hdf5Reader file(path);
  require_format(file, kFormat);
  FittedCohort null;
  auto& [cohort, fit] = null;
  cohort.ids = file.read_strings("ids");
  cohort.observations = read_observations(file, cohort.ids.size());
  const std::vector<double> theta = file.read<double>("theta");
  file.check(!theta.empty() && theta[0] > 0, "the dispersion is not positive");
  fit.dispersion = theta[0];
  fit.variances.assign(theta.begin() + 1, theta.end());
  for (size_t k = 0; k < fit.variances.size(); ++k) {
    cohort.kinships.push_back(read_kinship(file, kinship_group(k), cohort.ids.size()));
  }
  const size_t terms = cohort.observations.covariates.size() + 1;
  fit.coefficients = read_finite(file, "coefficients", terms);
  fit.standard_errors = read_finite(file, "standard_errors", terms);
  fit.linear_predictor = read_finite(file, "linear_predictor", cohort.observations.size());
  return null;
}

}  // namespace metarnn
