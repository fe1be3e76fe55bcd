#include "infer/annotation/stretch.h"

#include <algorithm>

#include "core/genome/indel.h"

namespace metarnn {
namespace {

constexpr int32_t kLongestExon = 30'000;

bool is_splice(const ScoredRow& row) {
  return row.consequence == Consequence::splice;
}

bool has_codon(const ScoredRow& row) {
  return row.codon.known();
}

char residue(Codon codon, Contig contig) {
  if (contig == Contig::mt) {
    if (codon == Codon::parse("TGA")) return 'W';
    if (codon == Codon::parse("ATA")) return 'M';
    if (codon == Codon::parse("AGA") || codon == Codon::parse("AGG")) return kStop;
  }
  return codon.residue();
}

Finding finding_of(Consequence consequence) {
  switch (consequence) {
    case Consequence::stop_gained:
    case Consequence::stop_lost:
      return Finding::stop;
    case Consequence::splice:
      return Finding::splice;
    case Consequence::synonymous:
      return Finding::synonymous;
    case Consequence::missense:
      break;
  }
  return Finding::no_data;
}

}  // namespace

std::span<const ScoredRow> Stretch::rows_at(Position position) const {
  return std::ranges::equal_range(rows_.rows, position, {}, &ScoredRow::position);
}

// Only a third base can lack rows. The base after a second one is the third unless an intron starts there,
// which the base after that tells: it starts the next codon, or it starts the intron itself.
const ScoredRow* Stretch::row_of_completed_codon(Position position) const {
  for (const Strand strand : {Strand::forward, Strand::reverse}) {
    const auto has_phase = [strand](const ScoredRow& row, int phase) {
      return has_codon(row) && row.strand == strand && row.phase == phase;
    };
    const auto before = rows_at(position - static_cast<int>(strand));
    const auto second = std::ranges::find_if(before, [&](const ScoredRow& row) { return has_phase(row, 1); });
    if (second != before.end() &&
        std::ranges::any_of(rows_at(position + static_cast<int>(strand)),
                            [&](const ScoredRow& row) { return has_phase(row, 0) || is_splice(row); })) {
      return &*second;
    }
  }
  return nullptr;
}

// Whether a base lies next to a coding one, and before that one's transcript ends.
bool Stretch::is_beside_its_codons(Position position) const {
  for (const int side : {-1, 1}) {
    for (const ScoredRow& row : rows_at(position + side)) {
      if (!has_codon(row)) continue;
      for (const TranscriptScore& score : rows_.scores_of(row)) {
        const Transcript& transcript = transcripts_[score.transcript];
        if (transcript.first < position && position < transcript.last) return true;
      }
    }
  }
  return false;
}

Stretch::Role Stretch::role(Position position) const {
  const auto rows = rows_at(position);
  if (std::ranges::any_of(rows, has_codon)) return Role::coding;
  if (!rows.empty()) return std::ranges::any_of(rows, is_splice) ? Role::splice : Role::unsettled;
  if (!is_beside_its_codons(position)) return Role::outside;
  // No intron is one base long.
  return rows_at(position - 1).empty() || rows_at(position + 1).empty() ? Role::unsettled : Role::coding;
}

std::optional<Base> Stretch::base(Position position) const {
  if (const auto rows = rows_at(position); !rows.empty()) return rows.front().ref;
  const ScoredRow* row = row_of_completed_codon(position);
  return row != nullptr ? std::optional(on_strand(row->codon.base(2), row->strand)) : std::nullopt;
}

Finding Stretch::translate(const ScoredRow& row, int phase, Base alt) const {
  if (!has_codon(row)) return finding_of(is_splice(row) ? Consequence::splice : Consequence::missense);
  const char before = residue(row.codon, contig_);
  const char after = residue(row.codon.with(phase, on_strand(alt, row.strand)), contig_);
  if (before == after) return Finding::synonymous;
  return before == kStop || after == kStop ? Finding::stop : Finding::no_data;
}

Finding Stretch::explain_snv(Position position, Base ref, Base alt) const {
  const auto rows = rows_at(position);
  if (rows.empty()) {
    const ScoredRow* row = row_of_completed_codon(position);
    if (row == nullptr) return is_beside_its_codons(position) ? Finding::no_data : Finding::not_coding;
    return base(position) == ref ? translate(*row, 2, alt) : Finding::ref_mismatch;
  }
  Finding listed = Finding::ref_mismatch;
  Finding derived = Finding::ref_mismatch;
  for (const ScoredRow& row : rows) {
    if (row.ref != ref) continue;
    if (row.alt == alt) listed = std::min(listed, finding_of(row.consequence));
    derived = std::min(derived, translate(row, row.phase, alt));
  }
  return listed != Finding::ref_mismatch ? listed : derived;
}

void Stretch::add_truncated(const Variant& variant, std::vector<const Transcript*>& truncated) const {
  const auto add = [&](const ScoredRow& row) {
    for (const TranscriptScore& score : rows_.scores_of(row)) {
      const Transcript* transcript = &transcripts_[score.transcript];
      if (std::ranges::find(truncated, transcript) == truncated.end()) truncated.push_back(transcript);
    }
  };
  const Position position = variant.locus.position;
  if (!variant.is_snv()) {
    // A change may have slid out of its exon, and a third base may have no rows: take the nearest that do.
    const Position last = position + (static_cast<int32_t>(variant.ref.size()) - 1);
    const auto distance = [&](const ScoredRow& row) {
      return has_codon(row) ? std::max({position - row.position, row.position - last, 0}) : kLongestExon;
    };
    const int32_t nearest = distance(std::ranges::min(rows_.rows, {}, distance));
    for (const ScoredRow& row : rows_.rows) {
      if (has_codon(row) && distance(row) == nearest) add(row);
    }
    return;
  }
  const Base alt = *parse_base(variant.alt);
  const auto rows = rows_at(position);
  const bool is_listed = std::ranges::count(rows, alt, &ScoredRow::alt) > 0;
  for (const ScoredRow& row : rows) {
    const bool stops = is_listed ? row.alt == alt && finding_of(row.consequence) == Finding::stop
                                 : translate(row, row.phase, alt) == Finding::stop;
    if (stops && row.ref == parse_base(variant.ref)) add(row);
  }
  const ScoredRow* completed = rows.empty() ? row_of_completed_codon(position) : nullptr;
  if (completed != nullptr && translate(*completed, 2, alt) == Finding::stop) add(*completed);
}

std::optional<Finding> Stretch::explain_edge(Position first, int32_t deleted) const {
  std::array<int32_t, 4> counts{};
  const auto count = [&](Role wanted) -> int32_t& { return counts[static_cast<size_t>(wanted)]; };
  // An insertion goes by the base on each side.
  const int32_t size = deleted > 0 ? deleted : 2;
  const Position start = deleted > 0 ? first : first - 1;
  for (int32_t i = 0; i < size; ++i) ++count(role(start + i));

  if (count(Role::coding) == size) return {};
  if (count(Role::outside) == size || (deleted == 0 && count(Role::outside) > 0)) return Finding::not_coding;
  if (count(Role::splice) > 0) return Finding::splice;
  // Without splice rows, an intron shows as a gap in a transcript.
  const bool enters_gap = count(Role::coding) > 0 && count(Role::unsettled) > 0 && count(Role::outside) > 0;
  return enters_gap ? Finding::splice : Finding::no_data;
}

// In a repeat, the same bases can be deleted or inserted one base further on, with the same result.
bool Stretch::can_slide_into_exon(Position first, int32_t deleted, std::string_view moved, int step) const {
  const auto size = static_cast<int32_t>(moved.size());
  for (int32_t slid = 0; slid < kIndelMargin - 2; ++slid) {
    const char leaving = moved[step > 0 ? slid % size : size - 1 - slid % size];
    if (base(step > 0 ? first + deleted : first - 1) != parse_base(leaving)) break;
    first = first + step;
    if (!explain_edge(first, deleted)) return true;
  }
  return false;
}

Finding Stretch::explain_indel(const Variant& variant) const {
  for (int32_t i = 0; i < std::ssize(variant.ref); ++i) {
    const auto known = base(variant.locus.position + i);
    if (known && known != parse_base(variant.ref[i])) return Finding::ref_mismatch;
  }
  const Edit edit(variant);
  const auto deleted = static_cast<int32_t>(edit.deleted.size());
  const auto inserted = static_cast<int32_t>(edit.inserted.size());
  if (const auto finding = explain_edge(edit.start, deleted)) {
    const std::string_view moved = deleted == 0 ? edit.inserted : edit.deleted;
    const bool can_slide = (deleted == 0 || inserted == 0) && deleted < kLongestExon;
    if (!can_slide || !(can_slide_into_exon(edit.start, deleted, moved, 1) ||
                        can_slide_into_exon(edit.start, deleted, moved, -1))) {
      return *finding;
    }
  }
  if (deleted % 3 != inserted % 3) return Finding::frameshift;
  return std::max(deleted, inserted) > kLongestIndel ? Finding::too_long : Finding::no_indel_model;
}

}  // namespace metarnn
