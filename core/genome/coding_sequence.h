// A transcript's coding sequence, rebuilt from the rows that a store has for it.
//
// A row gives a base's position and its whole codon. A base at which every change is synonymous has no row,
// so its position is inferred: from its neighbours inside an exon, and from the splice-site rows beside an
// intron. What the rows leave open stays unknown.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/genome/codon.h"
#include "core/genome/locus.h"

namespace metarnn {

inline constexpr char kUnknownBase = 'N';

// What one position's rows say of a transcript.
struct ObservedBase {
  Position position;
  Base ref{};         // on the forward strand
  int32_t place = 0;  // in the coding sequence, from 1; 0 for a splice site
  Codon codon;
};

// Adjacent bases that are all known to be coding: an exon, or as much of it as the rows settle.
struct CodingRun {
  Position first;  // in genome order
  Position last;
  int32_t first_place = 0;  // of `first`
};

// Where an intron meets an exon.
struct SpliceSite {
  // The intron's two outermost bases; or, where the exon's end is not settled, all that they may be.
  Position first;
  Position last;

  bool is_settled() const { return last - first == 1; }
};

class CodingSequence {
 public:
  // `observed` has one entry a position, in genome order, with places that advance along the strand.
  CodingSequence(Contig contig, Strand strand, std::vector<ObservedBase> observed);

  Strand strand() const { return strand_; }
  // 5' to 3', in whole codons from place 1 to the last that has a row.
  const std::string& bases() const { return bases_; }
  // By the chromosome's genetic code. A codon with an unknown base gives kNoResidue.
  std::string translate(std::string_view bases) const;
  const std::string& protein() const { return protein_; }
  bool ends_in_stop() const { return protein_.ends_with(kStop); }

  // In the transcript's order.
  const std::vector<CodingRun>& runs() const { return runs_; }
  const std::vector<SpliceSite>& splice_sites() const { return splice_sites_; }
  // `position` may also lie beside the run.
  int32_t place(const CodingRun& run, Position position) const {
    return run.first_place + step() * (position - run.first);
  }
  std::optional<Position> position_of(int32_t place) const;
  // Writes the forward-strand bases that it knows into `genome`, which starts at `first`.
  void reveal(Position first, std::span<char> genome) const;

 private:
  int step() const { return static_cast<int>(strand_); }
  void read_bases(std::span<const ObservedBase> observed);
  void extend(Position position, int32_t place);
  void bridge(const ObservedBase& before, std::span<const ObservedBase> splice_rows,
              const ObservedBase& after);
  void add_splice_site(Position from, Position to);

  Contig contig_;
  Strand strand_;
  std::string bases_;
  std::string protein_;
  std::vector<CodingRun> runs_;
  std::vector<SpliceSite> splice_sites_;
  std::vector<ObservedBase> splice_rows_;
};

}  // namespace metarnn
