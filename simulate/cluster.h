// Simulated gene models, and the stretch of sequence that holds them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/genome/codon.h"
#include "core/genome/lift.h"
#include "core/genome/transcript.h"
#include "core/random.h"

namespace metarnn::simulate {

// The coding part of an exon. Both ends are included.
struct Exon {
  Position first;
  Position last;

  int32_t length() const { return last - first + 1; }
  friend auto operator<=>(const Exon&, const Exon&) = default;
};

// Whole codons from ATG, with no stop before the last.
struct TranscriptModel {
  std::string id;
  std::string gene;
  Strand strand = Strand::forward;
  std::vector<Exon> exons;  // in genome order, on either strand
  bool has_stop = true;     // false where the annotation ends early
  bool canonical = false;
  std::string appris = ".";
  std::string support_level = ".";

  TranscriptRank rank() const { return transcript_rank("", canonical ? "YES" : ".", appris, support_level); }
  // Of the coding sequence, the stop codon included.
  int32_t length() const;
  // Where the base at a place of the coding sequence, from 1, lies.
  Position position_of(int32_t place) const;
};

// A gene, with the genes that overlap it or lie in its introns. Clusters never overlap each other.
struct Cluster {
  Contig contig{};
  Position first{1};
  std::string sequence;                      // the forward strand from `first`, with a margin at both ends
  std::vector<TranscriptModel> transcripts;  // of all its genes; each gene's main one comes before its others
  std::vector<LiftSegment> lift;             // to GRCh37; a base in no segment has no place there

  Position last() const { return first + static_cast<int32_t>(sequence.size()) - 1; }
  Base base(Position position) const { return *parse_base(sequence[position - first]); }
  std::string bases(Position from, int32_t count) const { return sequence.substr(from - first, count); }
  // 5' to 3'.
  std::vector<Base> coding_sequence(const TranscriptModel& transcript) const;
  std::optional<LiftedLocus> on_grch37(Position position) const;
};

// Genes named after `number`, whose main one has `codons` codons, laid out from position 1.
Cluster draw_cluster(size_t number, int32_t codons, bool awkward, Random& random);

}  // namespace metarnn::simulate
