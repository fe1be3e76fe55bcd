// A score table, open for look-ups. Opening reads almost nothing; a chromosome's index loads on first use,
// and its pages as they are asked for. docs/formats.md gives the layout.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/genome/lift.h"
#include "core/io/file_format.h"
#include "core/io/score_output.h"

namespace metarnn {

inline constexpr FileFormat kScoreTableFormat{"score table", 1};

// The name of one of the arrays that hold a chromosome's pages, from 0.
std::string page_array(Contig contig, size_t number);

// All methods are thread-safe.
class ScoreTable {
 public:
  // A shard is refused unless it is asked for: what it lacks would pass for unscored variants.
  enum class Accept : uint8_t { whole, shard };

  explicit ScoreTable(const Path& path, Accept accept = Accept::whole);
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

  // For copying a table page by page. Replaces `pages` with `count` of them from number `first`.
  const ScoreScope& scope() const;
  std::string checksum() const;
  std::span<const PageSummary> pages(Contig contig) const;
  void read_pages(Contig contig, size_t first, size_t count, ScorePages& pages) const;

  // Reads rows, keeping the last page. Quickest when regions come in order. One for each thread.
  class Cursor {
   public:
    explicit Cursor(const ScoreTable& table);
    Cursor(Cursor&&) noexcept;
    ~Cursor();

    // Replaces `rows` with the rows of the region, on the table's own assembly.
    void read(const Region& region, ScoredRows& rows);
    // False if the region has no rows; true if it has some, or lies between close ones. It decodes nothing.
    bool may_have_rows(const Region& region);

   private:
    class State;
    std::unique_ptr<State> state_;
  };

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace metarnn
