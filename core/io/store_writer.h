// Builds a store from rows in order, in bounded memory. docs/formats.md gives the layout.
#pragma once

#include <memory>
#include <vector>

#include "core/features/column.h"
#include "core/features/source_row.h"
#include "core/io/file_format.h"
#include "core/tally.h"

namespace metarnn {

// The columns of a store.
struct StoreColumns {
  std::vector<Column> features;
  std::vector<Column> comparisons;  // stored for each transcript, and never a model's inputs

  friend bool operator==(const StoreColumns&, const StoreColumns&) = default;
};

inline constexpr size_t kBlockRows = 32768;

class StoreWriter {
 public:
  // A block closes at the first new position after `block_rows` rows.
  StoreWriter(const Path& path, StoreColumns columns, size_t block_rows = kBlockRows);
  ~StoreWriter();

  // Chromosomes come in any order, but each in one run with ascending positions; otherwise this throws an
  // InputError, to which the caller adds the file and line. Rows of one position come in any order.
  void add(const SourceRow& row);
  // `provenance.assembly` must be set: it is that of the rows' own loci. Returns the rows counted by kind.
  Tally finish(const Provenance& provenance);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace metarnn
