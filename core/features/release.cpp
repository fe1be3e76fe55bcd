#include "core/features/release.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/error.h"
#include "core/text.h"

namespace metarnn {
namespace {

constexpr std::string_view kPrefix = "dbnsfp";

using Version = std::pair<int64_t, int64_t>;

struct Change {
  Version since;
  std::string_view what;
};

constexpr std::array<Change, 2> kChanges{{
    {{4, 7}, "CADD 1.7 and gnomAD 4"},
    {{5, 0}, "new gene models, and scores computed on them,"},
}};

std::optional<Version> version_of(std::string_view source) {
  if (!to_lower(source).starts_with(kPrefix)) return {};
  source.remove_prefix(kPrefix.size());
  source = source.substr(0, source.find_first_not_of("0123456789."));
  const auto major = parse_integer(take_until(source, '.'));
  const auto minor = parse_integer(take_until(source, '.'));
  return major && minor ? std::optional(Version(*major, *minor)) : std::nullopt;
}

}  // namespace

std::string source_of_file(std::string_view file_name) {
  const std::string_view rest =
      file_name.substr(std::min(to_lower(file_name).find(kPrefix), file_name.size()));
  if (!version_of(rest)) return std::string(file_name);
  size_t end = std::min(rest.find_first_not_of("0123456789.", kPrefix.size()), rest.size());
  if (rest[end - 1] == '.') {
    --end;
  } else if (end < rest.size() && (rest[end] == 'a' || rest[end] == 'c')) {
    ++end;
  }
  return std::string(rest.substr(0, end));
}

bool names_release(std::string_view source) {
  return version_of(source).has_value();
}

void require_same_meanings(std::string_view first, std::string_view first_source, std::string_view other,
                           std::string_view other_source, std::string_view advice) {
  const auto a = version_of(first_source);
  const auto b = version_of(other_source);
  if (!a || !b) return;
  for (const Change& change : kChanges) {
    if ((*a < change.since) == (*b < change.since)) continue;
    reject(
        "{} is from {}, and {} from {}. Release {}.{} put {} under the old column names, so their values do "
        "not mean the same. {}",
        first, first_source, other, other_source, change.since.first, change.since.second, change.what,
        advice);
  }
}

void add_release(std::string& source, std::string_view other) {
  if (version_of(other) && source.find(other) == std::string::npos) (source += ", ") += other;
}

}  // namespace metarnn
