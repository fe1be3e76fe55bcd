// From dbNSFP's files, or plain tables, to a store.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/io/feature_file.h"
#include "core/io/table_reader.h"

namespace metarnn {

struct IngestRequest {
  FeatureFile features;
  std::vector<Path> inputs;
  Path output;
  // The command and, unless the file names show it, the source's release. The rest is filled in.
  Provenance provenance;
  size_t block_rows = kBlockRows;
  // What to do about an input that lacks some features, for the end of the message.
  std::function<std::string(const TableLayout&)> advice;
};

// dbNSFP is streamed in bounded memory. Plain tables may be unsorted, and so are held in memory.
Tally ingest(IngestRequest request);

}  // namespace metarnn
