// The `search:` section of a config: which parts of a recipe vary, and the recipe that a candidate stands
// for.
#pragma once

#include "train/recipe.h"

namespace metarnn {

// The parts that any kind of network shares: the plan with an empty space; the ranges of dropout,
// learning_rate and l2 that `space` has, starting from the given values; and a candidate's values for those.
SearchPlan read_search_settings(const Config& search, uint64_t seed);
void add_training_ranges(SearchPlan& plan, const Config& space, double dropout, const Schedule& schedule);
void set_training_values(const SearchSpace& space, const Candidate& candidate, double& dropout,
                         Schedule& schedule);

// The search starts from the values of `recipe`, and what it does not vary stays as there.
SearchPlan read_search_plan(const Config& search, const Recipe& recipe);
// `recipe` has a search, and the result has none.
Recipe with_candidate(const Recipe& recipe, const Candidate& candidate);

}  // namespace metarnn
