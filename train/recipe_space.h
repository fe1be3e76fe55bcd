// The `search:` section of a config: which parts of a recipe vary, and the recipe that a candidate stands
// for.
#pragma once

#include "train/recipe.h"

namespace metarnn {

// The search starts from the values of `recipe`, and what it does not vary stays as there.
SearchPlan read_search_plan(const Config& search, const Recipe& recipe);
// `recipe` has a search, and the result has none.
Recipe with_candidate(const Recipe& recipe, const Candidate& candidate);

}  // namespace metarnn
