#pragma once

#include "core/io/score_output.h"

namespace metarnn {

// Holds one chromosome's pages in memory at a time.
std::unique_ptr<ScoreOutput> open_score_table_writer(const Path& path, ScoreHeader header);

}  // namespace metarnn
