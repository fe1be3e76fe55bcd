// What an insertion, a deletion or a multi-base substitution does to one transcript. docs/indels.md gives the
// rules.
#pragma once

#include <string>
#include <string_view>

#include "core/genome/coding_sequence.h"
#include "core/genome/lift.h"
#include "core/genome/variant.h"

namespace metarnn {

// The most bases that a scored change deletes, and the most that it inserts.
inline constexpr int32_t kLongestIndel = 48;

// Where transcripts disagree, the effect that comes last here speaks for the variant.
enum class IndelEffect : uint8_t {
  outside,  // of the coding sequence and its splice sites
  synonymous,
  no_data,  // the store cannot settle a base that matters
  start_lost,
  too_long,
  splice,
  stop_lost,
  stop_gained,
  frameshift,
  in_frame,
  ref_mismatch,
};

// For summaries and messages, such as "a frameshift".
std::string_view description(IndelEffect effect);

// A change without the bases that its alleles share, on the forward strand.
struct Edit {
  Position start;  // of the deleted bases, or of the base before which it inserts
  std::string deleted;
  std::string inserted;

  explicit Edit(const Variant& variant);
  // The same change, spelled elsewhere in its repeat.
  Edit moved_to(Position other) const;
  // The first base after the deleted ones.
  Position end() const { return start + static_cast<int32_t>(deleted.size()); }
};

// The starts at which an edit gives the same sequence. Both ends are included.
struct Spellings {
  Position leftmost;
  Position rightmost;

  friend bool operator==(const Spellings&, const Spellings&) = default;
};

struct Equivalence {
  Spellings certain;
  Spellings possible;  // if every unknown base continues the repeat
};

// `genome` is the forward strand from `first`, with kUnknownBase where it is not known. It covers the edit.
Equivalence find_spellings(const Edit& edit, Position first, std::string_view genome);

struct CodingChange {
  IndelEffect effect = IndelEffect::outside;

  // The rest describes an in-frame change, at its 3'-most place in the coding sequence.
  int32_t first_residue = 0;   // from 1: the first codon that it touches, or that it inserts before
  std::string residues;        // of the codons that it touches
  std::string new_residues;    // what takes their place
  std::string protein_change;  // in HGVS's words, with one-letter codes: "V102_E103del"
  // The places of the window: the codons that it touches, and one on each side.
  int32_t first_place = 0;
  int32_t last_place = 0;
  // The leftmost start that keeps the edit inside the exon.
  Position start;
};

CodingChange classify(const Edit& edit, const Equivalence& equivalence, const CodingSequence& sequence);

// The variant on the other assembly, given where the first base of its REF lies there.
Variant lifted(const Variant& variant, const LiftedLocus& first_base);

}  // namespace metarnn
