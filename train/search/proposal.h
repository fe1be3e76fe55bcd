// Choosing the next candidate: a Latin hypercube at first, and then the greatest expected improvement.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "train/search/trial.h"

namespace metarnn {

// `pending` are the candidates proposed after those of `known`, whose results are not in yet. Nothing if no
// untried candidate can be found.
std::optional<Candidate> propose(const SearchSpace& space, std::span<const Trial> known,
                                 std::span<const Candidate> pending, uint64_t seed);

}  // namespace metarnn
