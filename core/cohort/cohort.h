// The people of an association study: what was measured on them, how they are related, and the model that
// explains the measurements without any variant.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace metarnn {

// Each with its canonical link: identity, logit and log.
enum class Family : uint8_t { gaussian, binomial, poisson };

std::string_view name(Family family);
std::optional<Family> parse_family(std::string_view text);

// A symmetric matrix over people, as the entries of its lower triangle that are not zero, each once.
struct Kinship {
  struct Entry {
    uint32_t row;  // at least `column`
    uint32_t column;
    double value;
  };

  std::string name;
  std::vector<Entry> entries;
};

// One value an observation.
struct Term {
  std::string name;
  std::vector<double> values;
};

// A person has one observation, or several if measured repeatedly.
struct Observations {
  Family family = Family::gaussian;
  std::vector<uint32_t> person;  // ascending from 0, with nobody left out
  Term outcome;
  std::vector<double> offset;    // added to the linear predictor
  std::vector<Term> covariates;  // the intercept is not among them

  size_t size() const { return person.size(); }
  size_t people() const { return person.empty() ? 0 : person.back() + size_t{1}; }
};

struct Cohort {
  std::vector<std::string> ids;
  Observations observations;
  std::vector<Kinship> kinships;
};

struct MixedFit {
  double dispersion = 1;
  std::vector<double> variances;         // one a kinship matrix
  std::vector<double> coefficients;      // the intercept, then the covariates
  std::vector<double> standard_errors;   // likewise
  std::vector<double> linear_predictor;  // one an observation; includes the offset and the random effects
  int iterations = 0;
};

struct FittedCohort {
  Cohort cohort;
  MixedFit fit;
};

inline constexpr uint32_t kNobody = UINT32_MAX;

// The place of each of `wanted` among `ids`, or kNobody.
std::vector<uint32_t> match_ids(std::span<const std::string> wanted, std::span<const std::string> ids);
// Person i becomes person `places[i]`, or is left out if that is kNobody.
void renumber(Kinship& kinship, std::span<const uint32_t> places);
// Leaves out each person i for whom `found[i]` is kNobody, and returns how many those were.
size_t keep_found(Cohort& cohort, std::span<const uint32_t> found);

}  // namespace metarnn
