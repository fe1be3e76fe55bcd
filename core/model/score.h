// Scores as tables keep them and as every command prints them: rounded once, to 16 bits.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/features/block.h"
#include "core/features/column.h"
#include "core/genome/transcript.h"

namespace metarnn {

// A model's score, in [0, 1], as a code of the default Column.
inline Code round_score(float score) {
  return static_cast<Code>(static_cast<int32_t>(score * float{kHighestCode} + 0.5F));
}

// What a table's scores are.
struct ScoreOrigin {
  std::string model_checksum;  // empty for a table made from a stored column
  // The scale of the codes, which way is damaging, and whether allele frequency is behind the scores. For a
  // model it is [0, 1], high is damaging, and the name is empty.
  Column column;
  // Whether a row's most damaging value stands for all of its transcripts, as in a store's features.
  bool pools_transcripts = false;

  // Refuses a rule that needs each transcript's own value, if that is not known.
  void require_rule(TranscriptRule rule) const;
  // With 5 decimals; "." for kMissingCode.
  void append_score(Code code, std::string& text) const;
  friend bool operator==(const ScoreOrigin&, const ScoreOrigin&) = default;
};

struct TranscriptScore {
  uint32_t transcript;  // among the chromosome's transcripts
  Code score;           // kMissingCode unless the change is missense on this transcript and has a value
};

// A row of the source, with its scores.
struct ScoredRow {
  Position position;
  Base ref{};
  Base alt{};
  char aaref = kNoResidue;
  char aaalt = kNoResidue;
  Consequence consequence = Consequence::missense;
  // These three describe the row's first transcript. The codon is unknown at splice sites and in plain
  // tables, and then the other two mean nothing.
  Codon codon;
  uint8_t phase = 0;
  Strand strand = Strand::forward;
  uint32_t first_score = 0;
  uint32_t score_count = 0;
};

// By position, then ALT. An allele has several rows where genes or frames overlap.
struct ScoredRows {
  std::vector<ScoredRow> rows;
  std::vector<TranscriptScore> scores;

  // Highest-ranked transcript first.
  std::span<const TranscriptScore> scores_of(const ScoredRow& row) const {
    return std::span(scores).subspan(row.first_score, row.score_count);
  }
  void clear() {
    rows.clear();
    scores.clear();
  }
};

struct ChosenScore {
  const ScoredRow* row;
  const Transcript* transcript;
  Code score;
};

// Applies a transcript rule to the rows of one allele, which are some of `source.rows`. Replaces `chosen`
// with nothing if no transcript has a score; otherwise with one score, or under `all` with each, in rank
// order.
void choose_scores(const ScoredRows& source, std::span<const ScoredRow> allele_rows,
                   std::span<const Transcript> transcripts, TranscriptRule rule, const ScoreOrigin& origin,
                   std::vector<ChosenScore>& chosen);

}  // namespace metarnn
