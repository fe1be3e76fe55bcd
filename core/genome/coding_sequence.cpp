#include "core/genome/coding_sequence.h"

#include <algorithm>

namespace metarnn {
namespace {

// Where the vertebrate mitochondrial code departs from the standard one.
char mitochondrial_residue(Codon codon) {
  if (codon == Codon::parse("AGA") || codon == Codon::parse("AGG")) return kStop;
  if (codon == Codon::parse("ATA")) return 'M';
  return codon == Codon::parse("TGA") ? 'W' : codon.residue();
}

}  // namespace

CodingSequence::CodingSequence(Contig contig, Strand strand, std::vector<ObservedBase> observed)
    : contig_(contig), strand_(strand) {
  if (strand == Strand::reverse) std::reverse(observed.begin(), observed.end());
  read_bases(observed);
  protein_ = translate(bases_);
  const ObservedBase* before = nullptr;
  size_t bridged = 0;
  for (const ObservedBase& base : observed) {
    if (base.place == 0) {
      splice_rows_.push_back(base);
      continue;
    }
    if (before != nullptr) bridge(*before, std::span(splice_rows_).subspan(bridged), base);
    extend(base.position, base.place);
    before = &base;
    bridged = splice_rows_.size();
  }
}

void CodingSequence::read_bases(std::span<const ObservedBase> observed) {
  std::vector<size_t> disputed;
  const auto set = [&](size_t at, Base base) {
    if (bases_[at] != kUnknownBase && bases_[at] != letter(base)) disputed.push_back(at);
    bases_[at] = letter(base);
  };
  for (const ObservedBase& base : observed) {
    if (base.place == 0) continue;
    const size_t codon = (base.place - 1) / 3 * 3;
    bases_.resize(std::max(bases_.size(), codon + 3), kUnknownBase);
    set(base.place - 1, on_strand(base.ref, strand_));
    for (int phase = 0; base.codon.known() && phase < 3; ++phase) set(codon + phase, base.codon.base(phase));
  }
  for (const size_t at : disputed) bases_[at] = kUnknownBase;
}

void CodingSequence::extend(Position position, int32_t place) {
  if (!runs_.empty()) {
    CodingRun& run = runs_.back();
    const Position end = strand_ == Strand::forward ? run.last : run.first;
    if (position == end + step() && place == this->place(run, position)) {
      run = strand_ == Strand::forward ? CodingRun{run.first, position, run.first_place}
                                       : CodingRun{position, run.last, place};
      return;
    }
  }
  runs_.push_back({position, position, place});
}

void CodingSequence::add_splice_site(Position from, Position to) {
  splice_sites_.push_back({std::min(from, to), std::max(from, to)});
}

// Places the bases between two that have rows.
void CodingSequence::bridge(const ObservedBase& before, std::span<const ObservedBase> splice_rows,
                            const ObservedBase& after) {
  const int32_t rowless = after.place - before.place - 1;
  const auto between = [&](const ObservedBase& a, const ObservedBase& b) {
    return step() * (b.position - a.position) - 1;
  };
  if (between(before, after) == rowless) splice_rows = {};

  // An intron has four splice rows. All that lies outside the introns must be just the rowless bases.
  int32_t coding = between(before, after);
  bool whole_introns = splice_rows.size() % 4 == 0;
  for (size_t i = 0; whole_introns && i < splice_rows.size(); i += 4) {
    const auto ends = splice_rows.subspan(i, 4);
    whole_introns = between(ends[0], ends[1]) == 0 && between(ends[2], ends[3]) == 0;
    coding -= between(ends[0], ends[3]) + 2;
  }
  if (!whole_introns || coding != rowless) {
    add_splice_site(before.position + step(), before.position + step() * (rowless + 2));
    add_splice_site(after.position - step(), after.position - step() * (rowless + 2));
    return;
  }

  int32_t place = before.place;
  for (Position at = before.position + step(); at != after.position; at = at + step()) {
    if (splice_rows.empty() || at != splice_rows[0].position) {
      extend(at, ++place);
      continue;
    }
    add_splice_site(splice_rows[0].position, splice_rows[1].position);
    add_splice_site(splice_rows[2].position, splice_rows[3].position);
    at = splice_rows[3].position;
    splice_rows = splice_rows.subspan(4);
  }
}

std::string CodingSequence::translate(std::string_view bases) const {
  std::string residues;
  for (size_t at = 0; at + 3 <= bases.size(); at += 3) {
    const Codon codon = Codon::parse(bases.substr(at, 3));
    residues += contig_ == Contig::mt ? mitochondrial_residue(codon) : codon.residue();
  }
  return residues;
}

std::optional<Position> CodingSequence::position_of(int32_t place) const {
  for (const CodingRun& run : runs_) {
    const Position position = run.first + step() * (place - run.first_place);
    if (run.first <= position && position <= run.last) return position;
  }
  return {};
}

void CodingSequence::reveal(Position first, std::span<char> genome) const {
  const Position last = first + (static_cast<int32_t>(genome.size()) - 1);
  for (const CodingRun& run : runs_) {
    for (Position at = std::max(first, run.first); at <= std::min(last, run.last); at = at + 1) {
      if (const auto base = parse_base(bases_[place(run, at) - 1])) {
        genome[at - first] = letter(on_strand(*base, strand_));
      }
    }
  }
  for (const ObservedBase& row : splice_rows_) {
    if (first <= row.position && row.position <= last) genome[row.position - first] = letter(row.ref);
  }
}

}  // namespace metarnn
