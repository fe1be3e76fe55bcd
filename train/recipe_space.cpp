#include "train/recipe_space.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"

namespace metarnn {
namespace {

// Li et al. 2022.
constexpr std::string_view kPublishedSpace = R"(
gru_layers: {min: 1, max: 3}
gru_units: {min: 16, max: 128, step: 16}
dense_layers: {min: 1, max: 4}
dense_units: {min: 16, max: 128, step: 16}
dropout: {min: 0.1, max: 0.5}
learning_rate: {min: 1e-5, max: 1e-2, scale: log}
)";

constexpr size_t kDefaultUnits = 16;

enum class Values : uint8_t { whole, real };

Hyperparameter read_range(const Config& range, Values values, double least, double most) {
  if (!range.is_map()) range.reject("must be a range, as in {min: 1, max: 3}");
  range.allow_only({"min", "max", "step", "scale"});
  const auto read = [&](const Config& value, double low) {
    if (values == Values::real) return value.number(low, most);
    return static_cast<double>(value.integer(static_cast<int64_t>(low), static_cast<int64_t>(most)));
  };
  Hyperparameter result{range.key(), read(range.require("min"), least)};
  result.high = read(range.require("max"), result.low);
  result.step = values == Values::whole ? 1 : 0;
  if (const Config* step = range.find("step")) result.step = read(*step, std::max(result.step, 1e-9));
  if (const Config* scale = range.find("scale"); scale && !equals_ignoring_case(scale->text(), "linear")) {
    if (!equals_ignoring_case(scale->text(), "log")) scale->reject("must be linear or log");
    if (result.step > 0 || result.low <= 0) {
      scale->reject("can be log only for fractional values, with no step and a min above 0");
    }
    result.log = true;
  }
  return result;
}

// The GRU layers or the hidden dense ones. `implied` layers are counted and have no width: the output.
struct Stack {
  std::string name;
  std::vector<size_t> Shape::* units;
  size_t implied;

  std::string layers_key() const { return name + "_layers"; }
  std::string units_key(size_t layer) const { return fmt::format("{}_units_{}", name, layer + 1); }
  // Layers that the recipe lacks are as wide as its last.
  size_t width(const Shape& shape, size_t layer) const {
    const std::vector<size_t>& widths = shape.*units;
    return widths.empty() ? kDefaultUnits : widths[std::min(layer, widths.size() - 1)];
  }
};

std::vector<Stack> stacks() {
  return {{"gru", &Shape::gru, 0}, {"dense", &Shape::dense, 1}};
}

void add(SearchPlan& plan, Hyperparameter hyperparameter, double start) {
  plan.space.push_back(std::move(hyperparameter));
  plan.first->push_back(start);
}

// Each layer's width is a hyperparameter of its own.
void add_stack(SearchPlan& plan, const Config& space, const Stack& stack, const Shape& start) {
  size_t deepest = (start.*stack.units).size();
  std::optional<size_t> depth;
  if (const Config* layers = space.find(stack.layers_key())) {
    depth = plan.space.size();
    add(plan, read_range(*layers, Values::whole, 1, kMostLayers),
        static_cast<double>(deepest + stack.implied));
    deepest = static_cast<size_t>(plan.space.back().high) - stack.implied;
  }
  const Config* units = space.find(stack.name + "_units");
  if (units == nullptr) return;
  Hyperparameter width = read_range(*units, Values::whole, 1, kMostUnits);
  for (size_t layer = 0; layer < deepest; ++layer) {
    width.name = stack.units_key(layer);
    if (depth) width.condition = {*depth, static_cast<double>(layer + 1 + stack.implied)};
    add(plan, width, static_cast<double>(stack.width(start, layer)));
  }
}

}  // namespace

SearchPlan read_search_settings(const Config& search, uint64_t seed) {
  search.allow_only({"trials", "parallel", "stop_hopeless", "space"});
  SearchPlan plan{.seed = seed, .first = Candidate()};
  if (const Config* trials = search.find("trials")) plan.trials = trials->integer(1, kMostTrials);
  if (const Config* parallel = search.find("parallel")) plan.parallel = parallel->integer(1, kMostTrials);
  if (const Config* stop = search.find("stop_hopeless")) plan.stop_hopeless = stop->boolean();
  return plan;
}

void add_training_ranges(SearchPlan& plan, const Config& space, double dropout, const Schedule& schedule) {
  const auto add_real = [&](std::string_view key, double least, double most, double start) {
    if (const Config* range = space.find(key))
      add(plan, read_range(*range, Values::real, least, most), start);
  };
  add_real("dropout", 0, kMostDropout, dropout);
  add_real("learning_rate", kLeastLearningRate, kMostLearningRate, schedule.learning_rate);
  add_real("l2", 0, kMostL2, schedule.l2);
}

void set_training_values(const SearchSpace& space, const Candidate& candidate, double& dropout,
                         Schedule& schedule) {
  for (size_t i = 0; i < space.size(); ++i) {
    if (space[i].name == "dropout") dropout = candidate[i];
    if (space[i].name == "learning_rate") schedule.learning_rate = candidate[i];
    if (space[i].name == "l2") schedule.l2 = candidate[i];
  }
}

SearchPlan read_search_plan(const Config& search, const Recipe& recipe) {
  SearchPlan plan = read_search_settings(search, recipe.seed);
  const Config* given = search.find("space");
  const Config space = given != nullptr ? *given : Config::parse(kPublishedSpace, "the published space");
  space.allow_only(
      {"gru_layers", "gru_units", "dense_layers", "dense_units", "dropout", "learning_rate", "l2"});
  for (const Stack& stack : stacks()) add_stack(plan, space, stack, recipe.shape);
  add_training_ranges(plan, space, recipe.dropout, recipe.schedule);
  if (plan.space.empty()) space.reject("varies nothing. Leave it out to search the published space");
  return plan;
}

Recipe with_candidate(const Recipe& recipe, const Candidate& candidate) {
  const SearchSpace& space = recipe.search->space;
  const auto value = [&]<typename T>(const std::string& key, T otherwise) {
    const auto found = std::ranges::find(space, key, &Hyperparameter::name);
    return found != space.end() ? static_cast<T>(candidate[found - space.begin()]) : otherwise;
  };
  Recipe result = recipe;
  result.search.reset();
  for (const Stack& stack : stacks()) {
    std::vector<size_t>& units = result.shape.*stack.units;
    units.resize(value(stack.layers_key(), units.size() + stack.implied) - stack.implied);
    for (size_t layer = 0; layer < units.size(); ++layer) {
      units[layer] = value(stack.units_key(layer), stack.width(recipe.shape, layer));
    }
  }
  set_training_values(space, candidate, result.dropout, result.schedule);
  return result;
}

}  // namespace metarnn
