#include "core/dataset/indel_classifier.h"

#include <algorithm>
#include <limits>

#include "core/error.h"

namespace metarnn {
namespace {

constexpr float kNoValue = std::numeric_limits<float>::quiet_NaN();

Position last_base(const Variant& variant) {
  return variant.locus.position + (static_cast<int32_t>(variant.ref.size()) - 1);
}

bool is_in_frame(const IndelOnTranscript& on) {
  return on.change.effect == IndelEffect::in_frame;
}

// Anchored on the base before, as VCF asks, or if the store lacks that one on the base after.
std::optional<Variant> spell(const Edit& edit, Contig contig, Position first, std::string_view genome) {
  if (!edit.deleted.empty() && !edit.inserted.empty())
    return Variant{{contig, edit.start}, edit.deleted, edit.inserted};
  if (const char before = genome[edit.start - first - 1]; before != kUnknownBase) {
    return Variant{{contig, edit.start - 1}, before + edit.deleted, before + edit.inserted};
  }
  if (const char after = genome[edit.end() - first]; after != kUnknownBase) {
    return make_variant({contig, edit.start}, edit.deleted + after, edit.inserted + after);
  }
  return {};
}

// Which of the places that a variant may lift to speaks for it.
bool is_better(const ClassifiedIndel& a, const ClassifiedIndel& b) {
  const auto merit = [](IndelEffect effect) {
    return effect == IndelEffect::ref_mismatch ? 1 : 2 * static_cast<int>(effect);
  };
  if (a.effect != b.effect || a.effect != IndelEffect::in_frame) return merit(a.effect) > merit(b.effect);
  return ranks_before(*a.transcripts[0].transcript, *b.transcripts[0].transcript);
}

}  // namespace

// What the store knows around all spellings of a variant.
struct IndelClassifier::Surroundings {
  std::vector<uint32_t> transcripts;
  std::vector<std::shared_ptr<const CodingSequence>> sequences;
  Position first;
  std::string genome;  // the forward strand from `first`
};

IndelClassifier::IndelClassifier(const Store& store) : store_(&store), regions_(store) {
  Block block;
  if (!store.blocks().empty()) store.read_block(0, block);
  if (std::ranges::all_of(block.placements,
                          [](const Placement& placement) { return placement.direction == 0; })) {
    reject(
        "{}: has no codons, which indels need. Ingest a source with dbNSFP's refcodon, codonpos, aapos and "
        "cds_strand columns",
        store.name());
  }
}

IndelClassifier::Surroundings IndelClassifier::surroundings(const Variant& variant, Spellings spellings) {
  const Region region{variant.locus.contig,
                      std::min(spellings.leftmost, variant.locus.position) - kIndelReach,
                      spellings.rightmost + static_cast<int32_t>(variant.ref.size()) + kIndelReach};
  Surroundings around{regions_.transcripts_in(region), {}, region.first};
  if (around.transcripts.empty()) return around;
  around.genome.assign(region.last - region.first + 1, kUnknownBase);
  for (const uint32_t transcript : around.transcripts) {
    around.sequences.push_back(regions_.sequence(region.contig, transcript));
    around.sequences.back()->reveal(around.first, around.genome);
  }
  return around;
}

ClassifiedIndel IndelClassifier::classify_here(const Variant& variant) {
  const Edit edit(variant);
  Equivalence equivalence{{edit.start, edit.start}};
  Surroundings around;
  // A repeat may run on past the bases looked at, and into other transcripts.
  for (Spellings looked_at; looked_at != equivalence.certain;) {
    looked_at = equivalence.certain;
    around = surroundings(variant, looked_at);
    if (around.transcripts.empty()) return {IndelEffect::outside, variant};
    std::string with_ref = around.genome;
    for (size_t i = 0; i < variant.ref.size(); ++i) {
      char& base = with_ref[(variant.locus.position - around.first) + i];
      if (base != kUnknownBase && base != variant.ref[i])
        return {IndelEffect::ref_mismatch, variant, {}, true};
      base = variant.ref[i];
    }
    equivalence = find_spellings(edit, around.first, with_ref);
  }

  const Contig contig = variant.locus.contig;
  ClassifiedIndel indel{IndelEffect::outside, variant, {}, true};
  for (size_t i = 0; i < around.transcripts.size(); ++i) {
    CodingChange change = metarnn::classify(edit, equivalence, *around.sequences[i]);
    if (change.effect == IndelEffect::outside) continue;
    indel.effect = std::max(indel.effect, change.effect);
    const uint32_t index = around.transcripts[i];
    indel.transcripts.push_back({&store_->transcripts(contig)[index], index, std::move(change)});
  }
  std::ranges::stable_sort(indel.transcripts, [](const IndelOnTranscript& a, const IndelOnTranscript& b) {
    return ranks_before(*a.transcript, *b.transcript);
  });
  if (const auto best = std::ranges::find_if(indel.transcripts, is_in_frame);
      best != indel.transcripts.end()) {
    indel.variant =
        spell(edit.moved_to(best->change.start), contig, around.first, around.genome).value_or(variant);
  }
  return indel;
}

// Whether every base of `here` that has a row, or lies between two, is the matching base of `there`.
bool IndelClassifier::lifts_whole(const Variant& here, const Variant& there, Strand strand) {
  const Contig contig = here.locus.contig;
  for (Position at = here.locus.position; at <= last_base(here); at = at + 1) {
    const int32_t offset = strand == Strand::forward ? at - here.locus.position : last_base(here) - at;
    const std::optional<LiftedLocus> other = store_->lift().to_other({contig, at});
    if (other ? other->locus != Locus{there.locus.contig, there.locus.position + offset}
              : !regions_.transcripts_in({contig, at, at}).empty()) {
      return false;
    }
  }
  return true;
}

ClassifiedIndel IndelClassifier::classify(const Variant& variant, Assembly assembly) {
  if (assembly == store_->assembly()) return classify_here(variant);
  std::vector<LiftedLocus> places;  // of the first base
  store_->lift().from_other({variant.locus.contig, last_base(variant)}, places, kIndelReach);
  for (LiftedLocus& place : places) {
    const int32_t bases = last_base(variant) - variant.locus.position;
    place.locus.position = place.locus.position - static_cast<int>(place.strand) * bases;
  }
  store_->lift().from_other(variant.locus, places, kIndelReach);

  std::optional<ClassifiedIndel> best;
  ClassifiedIndel unplaced{IndelEffect::outside, variant};
  for (auto place = places.begin(); place != places.end(); ++place) {
    if (std::ranges::find(places.begin(), place, place->locus, &LiftedLocus::locus) != place) continue;
    const Variant here = lifted(variant, *place);
    ClassifiedIndel indel = classify_here(here);
    unplaced.near_rows |= indel.near_rows;
    if (indel.effect == IndelEffect::outside) continue;
    if (!lifts_whole(here, variant, place->strand)) {
      unplaced.effect = IndelEffect::no_data;
    } else if (!best || is_better(indel, *best)) {
      best = std::move(indel);
    }
  }
  return std::move(best).value_or(unplaced);
}

std::vector<TranscriptWindow> IndelClassifier::add_examples(const ClassifiedIndel& indel, TranscriptRule rule,
                                                            bool pathogenic, Dataset& dataset) {
  const Contig contig = indel.variant.locus.contig;
  std::vector<TranscriptWindow> added;
  std::vector<std::vector<std::vector<Code>>> windows;
  for (const IndelOnTranscript& on : indel.transcripts) {
    if (!is_in_frame(on)) continue;
    const CodingChange& change = on.change;
    const auto sequence = regions_.sequence(contig, on.index);
    std::vector<std::vector<Code>> rows(kIndelWindowRows);
    for (int32_t place = change.first_place; place <= change.last_place; ++place) {
      if (const std::optional<Position> position = sequence->position_of(place)) {
        regions_.add_missense_codes({contig, *position}, on.index, rows.at(place - change.first_place));
      }
    }
    if (std::ranges::all_of(rows, &std::vector<Code>::empty)) continue;
    const auto same = rule == TranscriptRule::max ? std::ranges::find(windows, rows) : windows.end();
    added.push_back({on.transcript, dataset.size() - (windows.end() - same)});
    if (same != windows.end()) continue;

    dataset.labels.push_back(pathogenic ? 1 : 0);
    dataset.variants.push_back(indel.variant);
    dataset.transcripts.push_back(on.transcript->id);
    dataset.genes.push_back(on.transcript->gene);
    dataset.protein_changes.push_back(change.protein_change);
    dataset.frequencies.push_back(kNoValue);
    dataset.codons.push_back(
        {contig, sequence->position_of(3 * change.first_residue - 1).value_or(change.start)});
    dataset.comparisons.resize(dataset.comparisons.size() + dataset.comparison_columns.size(), kNoValue);
    for (const std::vector<Code>& row : rows) dataset.add_row(row);
    if (rule == TranscriptRule::canonical) break;
    windows.push_back(std::move(rows));
  }
  return added;
}

}  // namespace metarnn
