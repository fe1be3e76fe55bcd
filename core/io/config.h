// YAML files, read strictly: a value of the wrong type or an unknown key is an error that names file and
// line.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/file_descriptor.h"

namespace metarnn {

// Limits on one YAML file. Keys count as values, and those reached through an alias count each time.
inline constexpr size_t kLargestYaml = size_t{1} << 20;
inline constexpr size_t kDeepestYaml = 32;
inline constexpr size_t kMostYamlValues = 100'000;

// A mapping, a list, a single value, or nothing.
class Config {
 public:
  static Config load(const Path& path);
  // `origin` is what messages call the text.
  static Config parse(std::string_view yaml, const std::string& origin);

  // Applies `--set section.key=value`, where the value is YAML.
  void set(std::string_view assignment);
  std::string to_yaml() const;

  bool is_null() const { return kind_ == Kind::null; }
  bool is_map() const { return kind_ == Kind::map; }
  bool is_list() const { return kind_ == Kind::list; }

  // Every reader of a mapping calls this. An unknown key is an error that suggests the nearest.
  void allow_only(std::initializer_list<std::string_view> keys) const;
  // Null if the key is absent or has no value.
  const Config* find(std::string_view key) const;
  const Config& require(std::string_view key) const;
  // A mapping's values, each of which knows its key. Null has none.
  const std::vector<Config>& members() const;
  const std::string& key() const { return key_; }
  // A list's items. Anything else is a list of one, and null is empty.
  std::vector<Config> items() const;

  const std::string& text() const;
  bool boolean() const;
  double number() const;
  double number(double low, double high) const;
  int64_t integer(int64_t low, int64_t high) const;
  std::vector<std::string> texts() const;

  // Throws "FILE, line N: section.key `problem`".
  [[noreturn]] void reject(std::string_view problem) const;

 private:
  friend class ConfigBuilder;
  enum class Kind : uint8_t { null, scalar, list, map };

  // With a `path`, the text is the value of that key in an assignment, and messages give no line.
  static Config parse_at(std::string_view yaml, const std::string& origin,
                         const std::optional<std::string>& path);

  Kind kind_ = Kind::null;
  std::string key_;
  std::string place_;  // "FILE, line N"
  std::string path_;   // "section.key"
  std::string text_;
  std::vector<Config> children_;
};

// A user's text as a quoted YAML value.
std::string yaml_string(std::string_view text);

}  // namespace metarnn
