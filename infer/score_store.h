// Scoring a store: blocks are read, planned, scored and encoded on all threads, and written in order.
#pragma once

#include <optional>
#include <string>

#include "core/io/score_output.h"
#include "core/io/store.h"
#include "core/model/scorer.h"

namespace metarnn {

struct ScoreRequest {
  Path output;
  TranscriptRule rule = TranscriptRule::max;
  std::optional<Region> region;
  Shard shard;
  Provenance provenance;  // the command and the inputs
};

// `scorer` is the model's, bound to this store.
Tally score_store(const Store& store, const Model& model, const Scorer& scorer, const ScoreRequest& request);
// A stored comparison column or feature in place of a model's scores.
Tally score_column(const Store& store, const std::string& column, const ScoreRequest& request);

// The rounded score of each of a block's rows on each transcript, from those of its plan's entries.
void assign_scores(const Plan& plan, std::span<const float> entry_scores, PerTranscript<Code>& scores);

}  // namespace metarnn
