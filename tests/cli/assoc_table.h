// The tables that the assoc commands write, by column.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/text.h"
#include "tests/support/program.h"

namespace metarnn::test {

using Columns = std::map<std::string, std::vector<std::string>>;

inline Columns parse_columns(std::string_view text) {
  const std::vector<std::string_view> names = split(take_until(text, '\n'), '\t');
  Columns columns;
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    for (const std::string_view name : names) columns[std::string(name)].emplace_back(take_until(line, '\t'));
  }
  return columns;
}

// `assoc`, the words of `command`, and then `more`.
inline std::vector<std::string> assoc_arguments(std::string_view command,
                                                const std::vector<std::string>& more) {
  std::vector<std::string> arguments{"assoc"};
  for (const std::string_view word : split(command, ' ')) arguments.emplace_back(word);
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

inline Outcome run_assoc(std::string_view command, const std::vector<std::string>& more) {
  return run_ok(assoc_arguments(command, more));
}

// The `value` of each `term`.
inline std::map<std::string, double> parse_estimates(std::string_view text) {
  const Columns columns = parse_columns(text);
  std::map<std::string, double> values;
  for (size_t i = 0; i < columns.at("term").size(); ++i)
    values[columns.at("term")[i]] = std::stod(columns.at("value")[i]);
  return values;
}

}  // namespace metarnn::test
