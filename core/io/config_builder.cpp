#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "core/error.h"
#include "core/io/config.h"
#include "core/text.h"

namespace metarnn {

// Builds a tree of bounded size from yaml-cpp's events, so that a limit stops the parser as soon as it is
// passed.
class ConfigBuilder : private YAML::EventHandler {
 public:
  ConfigBuilder(std::string origin, bool has_lines) : origin_(std::move(origin)), has_lines_(has_lines) {}

  Config parse(std::string_view yaml, const std::string& path) {
    if (yaml.size() > kLargestYaml)
      reject("{}: is larger than the limit of {} KiB for YAML", origin_, kLargestYaml >> 10);
    // The scanner holds all of a bracketed list before it reports the first item.
    const auto starts_value = [](char c) { return c == '[' || c == '{' || c == ','; };
    check_size(std::ranges::count_if(yaml, starts_value));
    root_.place_ = origin_;
    root_.path_ = path;
    try {
      std::istringstream text{std::string(yaml)};
      YAML::Parser parser(text);
      while (parser.HandleNextDocument(*this)) anchors_.clear();
    } catch (const YAML::Exception& error) {
      reject("{}: is not valid YAML: {}{}", place(error.mark), error.msg,
             yaml.find('\t') != std::string_view::npos ? ". Indent with spaces, not tabs" : "");
    }
    return std::move(root_);
  }

 private:
  std::string place(const YAML::Mark& mark) const {
    return has_lines_ && !mark.is_null() ? fmt::format("{}, line {}", origin_, mark.line + 1) : origin_;
  }

  // A list or mapping whose end is still to come.
  struct Open {
    Config config;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Config> key;  // that awaits its value
    std::set<std::string> keys;
  };

  size_t count(const Config& config) {
    bytes_ += config.path_.size() + config.text_.size();
    size_t values = 1;
    for (const Config& child : config.children_) values += count(child);
    return values;
  }

  void check_size(size_t values) const {
    if (values > kMostYamlValues || bytes_ > 16 * kLargestYaml) {
      reject("{}: is past the limit of {} values, with its aliases expanded", origin_,
             with_commas(kMostYamlValues));
    }
  }

  // The next value, with the key, path and place that it has in what is open.
  Config begin(Config::Kind kind, const std::string& where, const std::string& text = "") {
    if (open_.size() > kDeepestYaml)
      reject("{}: nests deeper than the limit of {} levels", where, kDeepestYaml);
    Config config;
    config.kind_ = kind;
    config.text_ = text;
    config.place_ = where;
    config.path_ = open_.empty() ? root_.path_ : open_.back().config.path_;
    if (const Config* key = open_.empty() || !open_.back().key ? nullptr : &*open_.back().key) {
      config.key_ = key->text_;
      config.place_ = key->place_;
      config.path_ += (config.path_.empty() ? "" : ".") + key->text_;
    }
    bytes_ += config.path_.size() + text.size();
    check_size(++values_);
    return config;
  }

  void finish(Config config, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      check_size(values_ += count(config));  // the copy takes as much memory as an alias
      anchors_[anchor] = config;
    }
    if (open_.empty()) {
      if (config.is_null()) return;
      if (!root_.is_null())
        reject("{}: holds several YAML documents. Remove the '---' between them", origin_);
      root_ = std::move(config);
      return;
    }
    Open& parent = open_.back();
    if (parent.config.is_list() || parent.key) {
      parent.key.reset();
      parent.config.children_.push_back(std::move(config));
      return;
    }
    if (config.kind_ != Config::Kind::scalar) reject("{}: a key must be a word", config.place_);
    if (!parent.keys.insert(config.text_).second)
      reject("{}: {} is given twice", config.place_, quote(config.text_));
    parent.key = std::move(config);
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    finish(std::move(closed.config), closed.anchor);
  }

  // An alias is read again where it stands, and so counts against the limits each time.
  void repeat(const Config& config) {
    open_.push_back({begin(config.kind_, config.place_, config.text_)});
    for (const Config& child : config.children_) {
      if (config.is_map()) finish(begin(Config::Kind::scalar, child.place_, child.key_), YAML::NullAnchor);
      repeat(child);
    }
    close();
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // Given a stray comma, yaml-cpp 0.7 finds empty documents in one place for ever.
    if (std::exchange(document_start_, mark.pos) == mark.pos) {
      reject("{}: is not valid YAML: there is a stray comma or bracket", place(mark));
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    finish(begin(Config::Kind::null, place(mark)), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                const std::string& text) override {
    finish(begin(Config::Kind::scalar, place(mark), text), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) reject("{}: an alias lies inside the value that it names", place(mark));
    repeat(found->second);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open_.push_back({begin(Config::Kind::list, place(mark)), anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open_.push_back({begin(Config::Kind::map, place(mark)), anchor});
  }
  void OnMapEnd() override { close(); }

  std::string origin_;
  bool has_lines_;
  Config root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Config> anchors_;
  int document_start_ = -1;
  size_t values_ = 0;  // keys included
  size_t bytes_ = 0;
};

Config Config::parse_at(std::string_view yaml, const std::string& origin,
                        const std::optional<std::string>& path) {
  return ConfigBuilder(origin, !path).parse(yaml, path.value_or(""));
}

}  // namespace metarnn
