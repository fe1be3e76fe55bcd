#include "core/labels/classification.h"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "core/text.h"

namespace metarnn {
namespace {

// In lower case, with single spaces for underscores and runs of spaces.
std::string spelled_plainly(std::string_view text) {
  std::string words = to_lower(text);
  std::ranges::replace(words, '_', ' ');
  const auto repeats = std::ranges::unique(words, [](char a, char b) { return a == ' ' && b == ' '; });
  words.erase(repeats.begin(), repeats.end());
  return std::string(trim(words));
}

std::optional<Significance> significance_of(std::string_view term) {
  using enum Significance;
  static const std::map<std::string_view, Significance> kTerms{
      {"pathogenic", pathogenic},
      {"likely pathogenic", pathogenic},
      {"p", pathogenic},
      {"lp", pathogenic},
      {"tp", pathogenic},
      {"benign", benign},
      {"likely benign", benign},
      {"b", benign},
      {"lb", benign},
      {"tn", benign},
      {"uncertain significance", uncertain},
      {"uncertain risk allele", uncertain},
      {"vus", uncertain},
      {"vus-high", uncertain},
      {"vus-mid", uncertain},
      {"vus-low", uncertain},
      {"conflicting interpretations of pathogenicity", conflicting},
      {"conflicting classifications of pathogenicity", conflicting},
      {"conflicting data from submitters", conflicting},
      {"low penetrance", other},  // the comma in "Pathogenic, low penetrance" makes it a term
      {"established risk allele", other},
      {"likely risk allele", other},
      {"risk factor", other},
      {"affects", other},
      {"association", other},
      {"association not found", other},
      {"confers sensitivity", other},
      {"drug response", other},
      {"histocompatibility", other},
      {"protective", other},
      {"other", other},
      {"not provided", other},
      {"no classification for the single variant", other},
      {"no interpretation for the single variant", other},
      {"no classifications from unflagged records", other},
      {"", other},
      {".", other},
      {"-", other},
  };
  const auto found = kTerms.find(term);
  return found == kTerms.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int64_t> month_number(std::string_view text) {
  constexpr std::array kMonths{"jan", "feb", "mar", "apr", "may", "jun",
                               "jul", "aug", "sep", "oct", "nov", "dec"};
  for (size_t i = 0; i < kMonths.size(); ++i) {
    if (equals_ignoring_case(text, kMonths[i])) return i + 1;
  }
  return {};
}

}  // namespace

Classification parse_classification(std::string_view text) {
  using enum Significance;
  std::string terms = spelled_plainly(text);
  std::ranges::replace_if(terms, [](char c) { return c == '/' || c == '|' || c == ';'; }, ',');
  std::array<bool, static_cast<size_t>(unknown_term)> seen{};
  const auto has = [&](Significance significance) -> bool& {
    return seen[static_cast<size_t>(significance)];
  };
  for (std::string_view rest = terms; !rest.empty();) {
    const std::string_view term = trim(take_until(rest, ','));
    const auto significance = significance_of(term);
    if (!significance) return {unknown_term, std::string(term)};
    has(*significance) = true;
  }
  if (has(conflicting) || has(pathogenic) + has(benign) + has(uncertain) > 1) return {conflicting};
  return {has(pathogenic) ? pathogenic : has(benign) ? benign : has(uncertain) ? uncertain : other};
}

std::optional<int> review_stars(std::string_view status) {
  static const std::map<std::string_view, int> kStars{
      {"practice guideline", 4},
      {"reviewed by expert panel", 3},
      {"criteria provided, multiple submitters, no conflicts", 2},
      {"criteria provided, multiple submitters", 2},
      {"criteria provided, single submitter", 1},
      {"criteria provided, conflicting interpretations", 1},
      {"criteria provided, conflicting classifications", 1},
      {"no assertion criteria provided", 0},
      {"no assertion provided", 0},
      {"no assertion for the individual variant", 0},
      {"no classification provided", 0},
      {"no classification for the individual variant", 0},
      {"no classification for the single variant", 0},
      {"no interpretation for the single variant", 0},
      {"no classifications from unflagged records", 0},
      {"flagged submission", 0},
  };
  const auto found = kStars.find(spelled_plainly(status));
  return found == kStars.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::chrono::year_month_day> parse_date(std::string_view text) {
  std::string spelled(text);
  std::ranges::replace_if(spelled, [](char c) { return c == '-' || c == '/' || c == ','; }, ' ');
  std::vector<std::string_view> parts = split(spelled, ' ');
  std::erase(parts, "");
  if (parts.size() != 3) return {};
  const auto named_month = month_number(parts[0]);
  const int64_t year = parse_integer(parts[named_month ? 2 : 0]).value_or(0);
  const int64_t month = named_month ? *named_month : parse_integer(parts[1]).value_or(0);
  const int64_t day = parse_integer(parts[named_month ? 1 : 2]).value_or(0);
  if (year < 1000 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return {};
  const auto date =
      std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / static_cast<int>(day);
  return date.ok() ? std::optional(date) : std::nullopt;
}

}  // namespace metarnn
