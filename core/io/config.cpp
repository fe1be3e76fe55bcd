#include "core/io/config.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/io/line_reader.h"
#include "core/text.h"

namespace metarnn {
namespace {

void emit(const Config& config, YAML::Emitter& out) {
  if (config.is_null()) {
    out << YAML::Null;
  } else if (config.is_list()) {
    const auto nested = [](const Config& item) { return item.is_map(); };
    const std::vector<Config> items = config.items();
    if (std::ranges::none_of(items, nested)) out << YAML::Flow;
    out << YAML::BeginSeq;
    for (const Config& item : items) emit(item, out);
    out << YAML::EndSeq;
  } else if (config.is_map()) {
    out << YAML::BeginMap;
    for (const Config& member : config.members())
      emit(member, out << YAML::Key << member.key() << YAML::Value);
    out << YAML::EndMap;
  } else {
    out << config.text();
  }
}

}  // namespace

Config Config::load(const Path& path) {
  LineReader lines(path);
  std::string yaml;
  for (auto line = lines.next(); line && yaml.size() <= kLargestYaml; line = lines.next())
    (yaml += *line) += '\n';
  return parse(yaml, lines.name());
}

Config Config::parse(std::string_view yaml, const std::string& origin) {
  return parse_at(yaml, origin, std::nullopt);
}

void Config::set(std::string_view assignment) {
  const std::string origin = "--set " + quote(assignment);
  if (assignment.find('=') == std::string_view::npos) metarnn::reject("{}: write it as key=value", origin);
  const std::string path(trim(take_until(assignment, '=')));
  const std::vector<std::string_view> keys = split(path, '.');
  if (keys.size() > kDeepestYaml)
    metarnn::reject("{}: nests deeper than the limit of {} levels", origin, kDeepestYaml);
  Config* target = this;
  for (const std::string_view key : keys) {
    if (target->is_null()) target->kind_ = Kind::map;
    if (!target->is_map()) metarnn::reject("{}: {} has no keys of its own", origin, quote(target->path_));
    std::vector<Config>& siblings = target->children_;
    auto member =
        std::find_if(siblings.begin(), siblings.end(), [&](const Config& c) { return c.key_ == key; });
    if (member == siblings.end()) {
      member = siblings.emplace(member);
      member->key_ = key;
      member->place_ = origin;
      member->path_ = path.substr(0, key.data() + key.size() - path.data());
    }
    target = &*member;
  }
  *target = parse_at(assignment, origin, path);
  target->key_ = keys.back();
}

std::string Config::to_yaml() const {
  YAML::Emitter out;
  emit(*this, out);
  return std::string(out.c_str()) + '\n';
}

void Config::allow_only(std::initializer_list<std::string_view> keys) const {
  const std::vector<std::string> known(keys.begin(), keys.end());
  for (const Config& member : members()) {
    if (std::find(known.begin(), known.end(), member.key_) != known.end()) continue;
    metarnn::reject("{}: unknown key {}.{} The keys here are {}", member.place_, quote(member.path_),
                    suggestion(member.key_, known), join(known, ", "));
  }
}

const std::vector<Config>& Config::members() const {
  if (!is_map() && !is_null()) reject("must be lines of 'key: value'");
  return children_;
}

const Config* Config::find(std::string_view key) const {
  for (const Config& member : members()) {
    if (member.key_ == key && !member.is_null()) return &member;
  }
  return nullptr;
}

const Config& Config::require(std::string_view key) const {
  const Config* member = find(key);
  if (member == nullptr) reject(fmt::format("needs a value for '{}'", key));
  return *member;
}

std::vector<Config> Config::items() const {
  return is_list() || is_null() ? children_ : std::vector{*this};
}

const std::string& Config::text() const {
  if (kind_ != Kind::scalar) reject("must be a single value");
  return text_;
}

bool Config::boolean() const {
  const std::string word = to_lower(text());
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  reject(fmt::format("is {}, but must be true or false", quote(text_)));
}

double Config::number() const {
  const auto value = parse_number(text());
  if (!value) {
    reject(fmt::format("is {}, but must be a number{}", quote(text_),
                       text_.find(',') != std::string::npos ? ", with a decimal point and no commas" : ""));
  }
  return *value;
}

double Config::number(double low, double high) const {
  const double value = number();
  if (value < low || value > high) reject(fmt::format("is {}, but must be from {} to {}", text_, low, high));
  return value;
}

int64_t Config::integer(int64_t low, int64_t high) const {
  const auto value = parse_integer(text());
  if (!value || *value < low || *value > high) {
    reject(fmt::format("is {}, but must be a whole number from {} to {}", quote(text_), low, high));
  }
  return *value;
}

std::vector<std::string> Config::texts() const {
  std::vector<std::string> result;
  for (const Config& item : items()) result.push_back(item.text());
  return result;
}

void Config::reject(std::string_view problem) const {
  metarnn::reject("{}: {} {}", place_, path_.empty() ? "the file" : path_, problem);
}

std::string yaml_string(std::string_view text) {
  YAML::Emitter out;
  out << YAML::DoubleQuoted << std::string(text);
  return out.c_str();
}

}  // namespace metarnn
