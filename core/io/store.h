// A store, open for reading. All methods are thread-safe, and check what they read against its checksum.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/features/block.h"
#include "core/features/preprocessing.h"
#include "core/genome/lift.h"
#include "core/io/store_writer.h"

namespace metarnn {

inline constexpr FileFormat kStoreFormat{"store", 1};

// Stored as it is.
struct BlockSummary {
  Position first;  // of its own rows
  Position last;
  uint32_t own_rows = 0;
  uint32_t missense_rows = 0;
  uint32_t number = 0;  // within its chromosome
  Contig contig{};
  std::array<uint8_t, 3> unused{};

  Region region() const { return {contig, first, last}; }
};

class Store {
 public:
  explicit Store(const Path& path);
  ~Store();

  const std::string& name() const;
  const Provenance& provenance() const;
  std::string checksum() const;
  // Of the rows' own positions. lift() gives those on the other assembly, where the source had them.
  Assembly assembly() const;
  const Lift& lift() const;
  const StoreColumns& columns() const;
  // False for a plain table's. It reads a block.
  bool has_codons() const;

  // In genome order: chromosomes 1 to 22, X, Y, MT.
  std::span<const BlockSummary> blocks() const;
  // The indexes [first, second) of the blocks whose own rows overlap the region.
  std::pair<size_t, size_t> blocks_in(const Region& region) const;
  // What Placement::transcript indexes.
  std::span<const Transcript> transcripts(Contig contig) const;

  // Reuses `block`'s memory.
  void read_block(size_t index, Block& block) const;
  // The feature codes of all rows of `block`, flanks included: [block.rows.size(), features].
  void read_codes(size_t index, const Block& block, std::span<Code> codes) const;
  // One comparison column, for the block's own rows; flank rows are missing.
  PerTranscript<Code> read_comparison(size_t index, const Block& block, size_t column) const;

  // Fitted on a fixed sample of the missense rows, spread evenly over the store.
  Preprocessing fit_preprocessing() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace metarnn
