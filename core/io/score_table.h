// A score table, open for look-ups. Opening reads almost nothing; a chromosome's index loads on first use,
// and its pages as they are asked for. docs/formats.md gives the layout.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/genome/lift.h"
#include "core/io/file_format.h"
#include "core/model/score.h"

namespace metarnn {

inline constexpr FileFormat kScoreTableFormat{"score table", 1};

// All methods are thread-safe.
class ScoreTable {
 public:
  explicit ScoreTable(const Path& path);
  ~ScoreTable();

  const std::string& name() const;
  const Provenance& provenance() const;
  const ScoreOrigin& origin() const;
  // Of the rows' own positions. lift() leads here from the other assembly, and is empty if the source had
  // only one. The mitochondrion is the rCRS on both.
  Assembly assembly() const;
  const Lift& lift() const;
  // What TranscriptScore::transcript indexes; empty for a chromosome that the table lacks.
  std::span<const Transcript> transcripts(Contig contig) const;

  // Reads rows, keeping the last page. Quickest when regions come in order. One for each thread.
  class Cursor {
   public:
    explicit Cursor(const ScoreTable& table);
    Cursor(Cursor&&) noexcept;
    ~Cursor();

    // Replaces `rows` with the rows of the region, on the table's own assembly.
    void read(const Region& region, ScoredRows& rows);

   private:
    class State;
    std::unique_ptr<State> state_;
  };

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace metarnn
