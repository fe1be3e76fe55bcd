// Where scores go: a score table, or text. Both take pages in genome order.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/genome/lift.h"
#include "core/io/file_format.h"
#include "core/io/score_page.h"
#include "core/tally.h"

namespace metarnn {

// Part `number` of `count`, from 1.
struct Shard {
  uint32_t number = 1;
  uint32_t count = 1;
};

// `3/8`
std::optional<Shard> parse_shard(std::string_view text);

// What was scored.
struct ScoreScope {
  std::string store_checksum;
  std::string region;  // empty for the whole store
  Shard shard;
};

struct ScoreHeader {
  ScoreOrigin origin;
  ScoreScope scope;
  Provenance provenance;
  Lift lift;
  std::function<std::span<const Transcript>(Contig)> transcripts;
};

class ScoreOutput {
 public:
  // Some pages on their way out, with whatever the output makes of them. Reusing one reuses its memory.
  struct Piece {
    virtual ~Piece() = default;
    ScorePages pages;
  };

  virtual ~ScoreOutput() = default;
  virtual std::unique_ptr<Piece> new_piece() const { return std::make_unique<Piece>(); }
  // Several threads may call this at once.
  virtual void prepare(Piece&) const {}
  virtual void write(const Piece& piece) = 0;
  // Without this, the destination is left as it was. Returns what was written, beyond the scores themselves.
  virtual Tally commit() = 0;
};

// A name that ends in .h5 or .hdf5 gives a table, and any other text, to which `rule` applies.
std::unique_ptr<ScoreOutput> open_score_output(const Path& path, ScoreHeader header, TranscriptRule rule);
bool names_hdf5_file(const Path& path);

}  // namespace metarnn
