// Comparing, splitting and parsing ASCII text. Nothing here depends on the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace metarnn {

inline std::string_view trim(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

// Removes the text up to the first separator, and the separator, from `rest`, and returns that text.
inline std::string_view take_until(std::string_view& rest, char separator) {
  size_t end = 0;  // entries are a few bytes long, where a loop beats memchr
  while (end < rest.size() && rest[end] != separator) ++end;
  const std::string_view entry(rest.data(), end);
  rest.remove_prefix(end < rest.size() ? end + 1 : end);
  return entry;
}

std::string to_lower(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

// The whole text as a finite number, or nothing.
std::optional<double> parse_number(std::string_view text);
// Also takes what a spreadsheet makes of an integer, such as `12.0`.
std::optional<int64_t> parse_integer(std::string_view text);

// 1234567 as "1,234,567".
std::string with_commas(uint64_t count);
// A user's text made fit for a message: in quotes, shortened, and without control characters.
std::string quote(std::string_view text);
// " Did you mean 'x'?" for the candidate nearest to `word`, or "" if none is near.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);

}  // namespace metarnn
