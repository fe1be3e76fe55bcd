// Looking variants of either assembly up in a score table. One for each thread.
#pragma once

#include <vector>

#include "core/io/score_table.h"
#include "infer/annotation/verdict.h"

namespace metarnn {

// Refuses an assembly for which the table has no positions.
void require_positions(const ScoreTable& table, Assembly assembly);

// A sentence on what the table leaves out, which would pass for non-coding; empty if it has every chromosome.
std::string coverage_note(const ScoreTable& table);

// The mitochondrion is the same on both assemblies.
inline bool needs_lift(const ScoreTable& table, Assembly assembly, Contig contig) {
  return assembly != table.assembly() && contig != Contig::mt;
}

class TableLookup {
 public:
  TableLookup(const ScoreTable& table, Assembly assembly);

  // A quick test that most of a genome fails. If it does, no change of these bases is coding.
  bool is_near_rows(Locus first, int32_t length);
  Verdict judge(const Variant& variant);

 private:
  // Sets places_ to where a locus lies on the table's assembly.
  void find_places(Locus locus, int32_t margin);
  Finding judge_on_table(const Variant& variant, Verdict& verdict);

  const ScoreTable& table_;
  Assembly assembly_;
  ScoreTable::Cursor cursor_;
  std::vector<LiftedLocus> places_;
  ScoredRows rows_;
  std::vector<ChosenScore> chosen_;
};

}  // namespace metarnn
