#include "core/cohort/cohort.h"

#include <algorithm>
#include <unordered_map>

#include "core/text.h"

namespace metarnn {
namespace {

// Keeps the items that have a place.
template <typename T>
void keep_placed(std::vector<T>& items, std::span<const uint32_t> places) {
  size_t kept = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    if (places[i] != kNobody) std::swap(items[kept++], items[i]);
  }
  items.resize(kept);
}

}  // namespace

std::string_view name(Family family) {
  return family == Family::gaussian ? "gaussian" : family == Family::binomial ? "binomial" : "poisson";
}

std::optional<Family> parse_family(std::string_view text) {
  for (const Family family : {Family::gaussian, Family::binomial, Family::poisson}) {
    if (equals_ignoring_case(text, name(family))) return family;
  }
  return {};
}

std::vector<uint32_t> match_ids(std::span<const std::string> wanted, std::span<const std::string> ids) {
  std::unordered_map<std::string_view, uint32_t> known(ids.size());
  for (uint32_t i = 0; i < ids.size(); ++i) known.emplace(ids[i], i);
  std::vector<uint32_t> places;
  places.reserve(wanted.size());
  for (const std::string& id : wanted) {
    const auto found = known.find(id);
    places.push_back(found == known.end() ? kNobody : found->second);
  }
  return places;
}

void renumber(Kinship& kinship, std::span<const uint32_t> places) {
  for (Kinship::Entry& entry : kinship.entries) {
    const auto [low, high] = std::minmax(places[entry.row], places[entry.column]);
    entry = {high, low, entry.value};
  }
  std::erase_if(kinship.entries, [](const Kinship::Entry& entry) { return entry.row == kNobody; });
}

size_t keep_found(Cohort& cohort, std::span<const uint32_t> found) {
  std::vector<uint32_t> places(found.size());
  uint32_t kept = 0;
  for (size_t i = 0; i < found.size(); ++i) places[i] = found[i] == kNobody ? kNobody : kept++;
  keep_placed(cohort.ids, places);
  for (Kinship& kinship : cohort.kinships) renumber(kinship, places);

  Observations& observations = cohort.observations;
  for (uint32_t& person : observations.person) person = places[person];
  keep_placed(observations.outcome.values, observations.person);
  keep_placed(observations.offset, observations.person);
  for (Term& covariate : observations.covariates) keep_placed(covariate.values, observations.person);
  std::erase(observations.person, kNobody);
  return found.size() - kept;
}

}  // namespace metarnn
