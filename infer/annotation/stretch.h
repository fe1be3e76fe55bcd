// What the rows of a score table tell of a stretch of the genome, and so why an allele there has no score.
// A table has rows only for changes that alter a residue or a splice site, and some sources have only the
// missense ones. What the rows do not settle is `no_data`.
#pragma once

#include <optional>
#include <span>

#include "infer/annotation/verdict.h"

namespace metarnn {

// How far on each side of a variant the rows must reach: for an SNV, and for any other change.
inline constexpr int32_t kSnvMargin = 1;
inline constexpr int32_t kIndelMargin = 64;

class Stretch {
 public:
  Stretch(Contig contig, const ScoredRows& rows, std::span<const Transcript> transcripts)
      : contig_(contig), rows_(rows), transcripts_(transcripts) {}

  std::span<const ScoredRow> rows_at(Position position) const;
  // For an SNV on the forward strand that has no score.
  Finding explain_snv(Position position, Base ref, Base alt) const;
  // For any other change, when there is no indel model.
  Finding explain_indel(const Variant& variant) const;
  // Appends what Verdict::truncated holds.
  void add_truncated(const Variant& variant, std::vector<const Transcript*>& truncated) const;

 private:
  enum class Role : uint8_t { outside, coding, splice, unsettled };

  Role role(Position position) const;
  std::optional<Base> base(Position position) const;
  // For a base without rows: a row of the codon that it completes.
  const ScoredRow* row_of_completed_codon(Position position) const;
  bool is_beside_its_codons(Position position) const;
  Finding translate(const ScoredRow& row, int phase, Base alt) const;
  // Of deleting `deleted` bases from `first` on, or with none of inserting before `first`. Nothing if that
  // lies wholly in coding sequence.
  std::optional<Finding> explain_edge(Position first, int32_t deleted) const;
  bool can_slide_into_exon(Position first, int32_t deleted, std::string_view moved, int step) const;

  Contig contig_;
  const ScoredRows& rows_;
  std::span<const Transcript> transcripts_;
};

}  // namespace metarnn
