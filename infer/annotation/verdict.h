// What annotation has to say of one allele: its scores, or why it has none.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "core/genome/variant.h"
#include "core/model/score.h"

namespace metarnn {

// Where an allele has several, in overlapping genes or in copies of a gene, the first listed here counts.
enum class Finding : uint8_t {
  scored,
  // In coding sequence or a splice site: these are the values of METARNN_NOTE.
  no_data,
  no_indel_model,
  too_long,
  stop,
  frameshift,
  splice,
  synonymous,
  ref_mismatch,
  // Only counted.
  not_coding,
  symbolic,  // not a change of A, C, G and T
  other_contig,
  other_mitochondrion,
};

inline constexpr auto kFindingNames = std::to_array<std::string_view>(
    {"scored", "no_data", "no_indel_model", "too_long", "stop", "frameshift", "splice", "synonymous",
     "ref_mismatch", "not_coding", "symbolic", "other_contig", "other_mitochondrion"});

constexpr std::string_view name(Finding finding) {
  return kFindingNames[static_cast<size_t>(finding)];
}
constexpr bool is_coding(Finding finding) {
  return finding < Finding::not_coding;
}

struct Verdict {
  struct Score {
    const Transcript* transcript;
    Code code;
  };

  Finding finding = Finding::not_coding;
  std::vector<Score> scores;            // of each transcript, highest-ranked first; empty unless `scored`
  const ScoreOrigin* origin = nullptr;  // of the scores
  // Those on which an SNV makes or removes a stop, or in whose coding sequence another change lies.
  std::vector<const Transcript*> truncated;

  // The one score that stands for the allele: the first under `canonical`, otherwise the most damaging.
  const Score& headline(TranscriptRule rule) const;
  // The same for each gene. kMissingCode stands for a stop or a frameshift, and is the most damaging.
  std::vector<Score> by_gene(TranscriptRule rule) const;
};

// Judges the alleles that are not SNVs, in place of what a score table can tell of them.
class IndelJudge {
 public:
  virtual ~IndelJudge() = default;

  virtual const ScoreOrigin& origin() const = 0;
  // Gets a batch's alleles that lie near a row of the table, as make_variant leaves them, on the VCF's
  // assembly. Each verdict arrives as the table's, and is replaced. Called from several threads at once.
  virtual void judge(std::span<const Variant> variants, Assembly assembly,
                     std::span<Verdict> verdicts) const = 0;
};

}  // namespace metarnn
