// Scores a VCF's in-frame indels from a store and a model, and says why the other indels have no score.
#pragma once

#include <memory>

#include "core/io/store.h"
#include "core/model/scorer.h"
#include "infer/annotation/verdict.h"

namespace metarnn {

// Refuses a missense model, and a store that lacks codons or one of the model's features. `store` and
// `device` must outlive the result.
std::unique_ptr<IndelJudge> indel_scorer(const Store& store, const Path& model, const Device& device);

}  // namespace metarnn
