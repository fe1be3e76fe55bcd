#include "core/genome/indel.h"

#include <fmt/core.h>

#include <algorithm>

namespace metarnn {
namespace {

int32_t size_of(std::string_view text) {
  return static_cast<int32_t>(text.size());
}

std::string reverse_complement(std::string_view bases) {
  std::string other(bases.rbegin(), bases.rend());
  for (char& base : other) base = letter(complement(parse_base(base).value_or(Base::a)));
  return other;
}

// Letters replaced in a sequence of bases or of residues, at an offset from 0.
struct Replacement {
  int32_t begin = 0;
  std::string removed;
  std::string added;

  int32_t end() const { return begin + size_of(removed); }

  void drop_shared_ends() {
    const auto shared = std::mismatch(removed.begin(), removed.end(), added.begin(), added.end());
    begin += static_cast<int32_t>(shared.first - removed.begin());
    removed.erase(removed.begin(), shared.first);
    added.erase(added.begin(), shared.second);
    for (; !removed.empty() && !added.empty() && removed.back() == added.back(); added.pop_back()) {
      removed.pop_back();
    }
  }

  // A pure insertion or deletion can slide along a repeat.
  bool slides() const { return removed.empty() != added.empty(); }

  void slide_to_end(std::string_view sequence) {
    if (!slides()) return;
    std::string& unit = removed.empty() ? added : removed;
    size_t steps = 0;
    for (; end() < size_of(sequence) && sequence[end()] == unit[steps % unit.size()]; ++steps) ++begin;
    std::rotate(unit.begin(), unit.begin() + static_cast<std::ptrdiff_t>(steps % unit.size()), unit.end());
  }
};

std::string protein_change(Replacement change, std::string_view protein) {
  change.drop_shared_ends();
  change.slide_to_end(protein);
  const auto residue = [&](int32_t at) {
    const bool known = at < size_of(protein) && protein[at] != kNoResidue;
    return fmt::format("{}{}", !known ? '?' : protein[at] == kStop ? '*' : protein[at], at + 1);
  };
  const auto range = [&](int32_t begin, int32_t end) {
    return end - begin == 1 ? residue(begin) : residue(begin) + '_' + residue(end - 1);
  };
  if (change.removed.empty()) {
    return protein.substr(0, change.begin).ends_with(change.added)
               ? range(change.begin - size_of(change.added), change.begin) + "dup"
               : range(change.begin - 1, change.begin + 1) + "ins" + change.added;
  }
  const bool one_for_one = change.removed.size() == 1 && change.added.size() == 1;
  return range(change.begin, change.end()) +
         (change.added.empty() ? "del"
          : one_for_one        ? ""
                               : "delins") +
         change.added;
}

// Of a change that keeps the frame, given the residues that it replaces.
IndelEffect effect_on_protein(const Replacement& residues, bool reaches_stop) {
  const size_t new_stop = residues.added.find(kStop);
  if (reaches_stop) {
    if (new_stop == std::string::npos) return IndelEffect::stop_lost;
    if (residues.added.starts_with(residues.removed)) return IndelEffect::synonymous;
    if (new_stop + 1 < residues.added.size()) return IndelEffect::stop_gained;
  } else if (residues.removed.find(kStop) != std::string::npos) {
    return IndelEffect::no_data;  // selenocysteine, or a stop that is read through
  } else if (new_stop != std::string::npos) {
    return IndelEffect::stop_gained;
  }
  if (residues.added == residues.removed) return IndelEffect::synonymous;
  const bool loses_start =
      residues.begin == 0 && residues.removed.starts_with('M') && !residues.added.starts_with('M');
  return loses_start ? IndelEffect::start_lost : IndelEffect::in_frame;
}

CodingChange classify_in_exon(Replacement change, const CodingSequence& sequence) {
  const std::string_view bases = sequence.bases();
  const int32_t length = size_of(bases);
  const bool inserts = change.removed.empty();
  const bool may_precede_start =
      inserts && (change.begin == 0 || change.added.ends_with(bases.substr(0, change.begin)));
  change.slide_to_end(bases);
  if (may_precede_start && change.begin < 3) return {IndelEffect::outside};
  if (inserts && change.begin == length)
    return {sequence.ends_in_stop() ? IndelEffect::outside : IndelEffect::no_data};
  if ((size_of(change.added) - size_of(change.removed)) % 3 != 0) return {IndelEffect::frameshift};

  const int32_t begin = change.begin / 3 * 3;
  const int32_t end = (change.end() + 2) / 3 * 3;
  const Replacement residues{
      begin / 3, sequence.protein().substr(begin / 3, (end - begin) / 3),
      sequence.translate(fmt::format("{}{}{}", bases.substr(begin, change.begin - begin), change.added,
                                     bases.substr(change.end(), end - change.end())))};
  const bool too_long = std::max(size_of(change.added), size_of(change.removed)) > kLongestIndel;
  const bool may_slide_on = change.slides() && (change.end() == length ? !sequence.ends_in_stop()
                                                                       : bases[change.end()] == kUnknownBase);
  if (may_slide_on || residues.removed.find(kNoResidue) != std::string::npos) {
    return {too_long ? IndelEffect::too_long : IndelEffect::no_data};
  }
  const IndelEffect effect = effect_on_protein(residues, end == length && sequence.ends_in_stop());
  if (effect != IndelEffect::in_frame) return {effect};
  if (too_long) return {IndelEffect::too_long};
  return {effect,
          residues.begin + 1,
          residues.removed,
          residues.added,
          protein_change(residues, sequence.protein()),
          std::max(begin - 2, 1),
          std::min(end + 3, length)};
}

// Nothing unless one of the spellings lies wholly in an exon. An insertion may lie at either end of one.
std::optional<CodingChange> classify_spelled_in_exon(const Edit& edit, Spellings spellings,
                                                     const CodingSequence& sequence) {
  for (const CodingRun& run : sequence.runs()) {
    const Position start = std::max(spellings.leftmost, run.first);
    if (start > spellings.rightmost || start + size_of(edit.deleted) > run.last + 1) continue;
    const Edit inside = edit.moved_to(start);
    CodingChange change =
        sequence.strand() == Strand::forward
            ? classify_in_exon({sequence.place(run, start) - 1, inside.deleted, inside.inserted}, sequence)
            : classify_in_exon({sequence.place(run, inside.end() - 1) - 1, reverse_complement(inside.deleted),
                                reverse_complement(inside.inserted)},
                               sequence);
    change.start = start;
    return change;
  }
  return {};
}

// Of an edit that has no spelling inside an exon.
IndelEffect effect_at_border(const Edit& edit, Spellings spellings, const CodingSequence& sequence) {
  const Position first = spellings.leftmost;
  const Position last = spellings.rightmost + (size_of(edit.deleted) - 1);
  // An insertion touches a stretch only between two of its bases.
  const auto touches = [&](Position from, Position to) { return first <= to && from <= last; };
  IndelEffect effect = IndelEffect::outside;
  for (const SpliceSite& site : sequence.splice_sites()) {
    if (!touches(site.first, site.last)) continue;
    const bool certain = site.is_settled() || (edit.start <= site.first + 1 && site.last <= edit.end() &&
                                               size_of(edit.deleted) >= site.last - site.first);
    effect = std::max(effect, certain ? IndelEffect::splice : IndelEffect::no_data);
  }
  for (const CodingRun& run : sequence.runs()) {
    if (!touches(run.first, run.last) || effect == IndelEffect::splice) continue;
    const auto takes = [&](int32_t place) {
      const std::optional<Position> position = sequence.position_of(place);
      return position && touches(*position, *position);
    };
    effect = sequence.ends_in_stop() && takes(size_of(sequence.bases())) ? IndelEffect::stop_lost
             : takes(1)                                                  ? IndelEffect::start_lost
                                                                         : IndelEffect::no_data;
  }
  return effect;
}

}  // namespace

std::string_view description(IndelEffect effect) {
  switch (effect) {
    case IndelEffect::outside:
      return "not in the store's coding sequence";
    case IndelEffect::synonymous:
      return "synonymous";
    case IndelEffect::no_data:
      return "at a base that the store cannot settle";
    case IndelEffect::start_lost:
      return "a loss of the start codon";
    case IndelEffect::too_long:
      return "longer than 48 bases";
    case IndelEffect::splice:
      return "across a splice site";
    case IndelEffect::stop_lost:
      return "a loss of the stop codon";
    case IndelEffect::stop_gained:
      return "a new stop codon";
    case IndelEffect::frameshift:
      return "a frameshift";
    case IndelEffect::in_frame:
      return "in frame";
    case IndelEffect::ref_mismatch:
      return "REF differs from the store";
  }
  return {};
}

Edit::Edit(const Variant& variant) {
  Replacement change{0, variant.ref, variant.alt};
  change.drop_shared_ends();
  start = variant.locus.position + change.begin;
  deleted = std::move(change.removed);
  inserted = std::move(change.added);
}

Edit Edit::moved_to(Position other) const {
  Edit moved = *this;
  moved.start = other;
  std::string& unit = deleted.empty() ? moved.inserted : moved.deleted;
  const int32_t size = size_of(unit);
  std::rotate(unit.begin(), unit.begin() + ((other - start) % size + size) % size, unit.end());
  return moved;
}

Equivalence find_spellings(const Edit& edit, Position first, std::string_view genome) {
  const auto spellings = [&](bool unknown_matches) -> Spellings {
    if (!edit.deleted.empty() && !edit.inserted.empty()) return {edit.start, edit.start};
    const std::string& unit = edit.deleted.empty() ? edit.inserted : edit.deleted;
    const int32_t size = size_of(unit);
    const auto matches = [&](Position position, char base) {
      const int32_t at = position - first;
      return at >= 0 && at < size_of(genome) &&
             (genome[at] == base || (unknown_matches && genome[at] == kUnknownBase));
    };
    int32_t left = 0;
    int32_t right = 0;
    while (matches(edit.start - (left + 1), unit[size - 1 - left % size])) ++left;
    while (matches(edit.end() + right, unit[right % size])) ++right;
    return {edit.start - left, edit.start + right};
  };
  return {spellings(false), spellings(true)};
}

CodingChange classify(const Edit& edit, const Equivalence& equivalence, const CodingSequence& sequence) {
  if (auto change = classify_spelled_in_exon(edit, equivalence.certain, sequence)) return std::move(*change);
  const auto possible = classify_spelled_in_exon(edit, equivalence.possible, sequence);
  if (possible && possible->effect > IndelEffect::synonymous) return {IndelEffect::no_data};
  return {effect_at_border(edit, equivalence.certain, sequence)};
}

Variant lifted(const Variant& variant, const LiftedLocus& first_base) {
  if (first_base.strand == Strand::forward) return {first_base.locus, variant.ref, variant.alt};
  return {{first_base.locus.contig, first_base.locus.position - (size_of(variant.ref) - 1)},
          reverse_complement(variant.ref),
          reverse_complement(variant.alt)};
}

}  // namespace metarnn
