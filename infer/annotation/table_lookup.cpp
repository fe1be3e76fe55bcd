#include "infer/annotation/table_lookup.h"

#include <algorithm>

#include "core/error.h"
#include "core/genome/indel.h"
#include "core/text.h"
#include "infer/annotation/stretch.h"

namespace metarnn {
namespace {

// The bases that start at a lifted place, with a margin on both sides.
Region lifted_region(const LiftedLocus& place, int32_t length, int32_t margin) {
  const Position first = place.locus.position - (place.strand == Strand::reverse ? length - 1 : 0);
  return {place.locus.contig, first - margin, first + (length - 1 + margin)};
}

}  // namespace

void require_positions(const ScoreTable& table, Assembly assembly) {
  if (assembly != table.assembly() && table.lift().empty()) {
    reject("{}: has positions on {} only, and the variants are on {}. Use a table whose source has both",
           table.name(), name(table.assembly()), name(assembly));
  }
}

std::string coverage_note(const ScoreTable& table) {
  if (const std::string& region = table.scope().region; !region.empty()) {
    return fmt::format("{} covers only {}; all else counts as not_coding", table.name(), quote(region));
  }
  std::vector<std::string> absent;
  for (int number = 1; contig_number(number) < Contig::mt; ++number) {
    if (table.pages(contig_number(number)).empty()) absent.emplace_back(name(contig_number(number)));
  }
  if (absent.empty()) return "";
  return fmt::format("{} has no rows on chromosomes {}; variants there count as not_coding", table.name(),
                     join(absent, ", "));
}

TableLookup::TableLookup(const ScoreTable& table, Assembly assembly)
    : table_(table), assembly_(assembly), cursor_(table) {}

void TableLookup::find_places(Locus locus, int32_t margin) {
  places_.clear();
  if (needs_lift(table_, assembly_, locus.contig)) {
    table_.lift().from_other(locus, places_, margin);
  } else {
    places_.push_back({locus});
  }
}

bool TableLookup::is_near_rows(Locus first, int32_t length) {
  if (!needs_lift(table_, assembly_, first.contig))
    return cursor_.may_have_rows(lifted_region({first}, length, kIndelMargin));
  find_places(first, length + kIndelMargin);
  return std::ranges::any_of(places_, [&](const LiftedLocus& place) {
    return cursor_.may_have_rows(lifted_region(place, length, kIndelMargin));
  });
}

Verdict TableLookup::judge(const Variant& variant) {
  // A score needs the very base to be lifted. Other changes may start outside a lifted stretch and reach in.
  find_places(variant.locus, variant.is_snv() ? 0 : static_cast<int32_t>(variant.ref.size()));
  Verdict verdict{.origin = &table_.origin()};
  for (const LiftedLocus& place : places_) {
    verdict.finding = std::min(verdict.finding, judge_on_table(lifted(variant, place), verdict));
  }
  if (places_.size() > 1) {
    std::ranges::stable_sort(
        verdict.scores, ranks_before,
        [](const Verdict::Score& score) -> const Transcript& { return *score.transcript; });
  }
  return verdict;
}

Finding TableLookup::judge_on_table(const Variant& variant, Verdict& verdict) {
  const auto [contig, position] = variant.locus;
  cursor_.read(lifted_region({variant.locus}, static_cast<int32_t>(variant.ref.size()),
                             variant.is_snv() ? kSnvMargin : kIndelMargin),
               rows_);
  if (rows_.rows.empty()) return Finding::not_coding;
  const std::span<const Transcript> transcripts = table_.transcripts(contig);
  const Stretch stretch(contig, rows_, transcripts);
  stretch.add_truncated(variant, verdict.truncated);
  if (!variant.is_snv()) return stretch.explain_indel(variant);

  const Base ref = *parse_base(variant.ref);
  const Base alt = *parse_base(variant.alt);
  const std::span<const ScoredRow> allele =
      std::ranges::equal_range(stretch.rows_at(position), alt, {}, &ScoredRow::alt);
  choose_scores(rows_, allele, transcripts, TranscriptRule::all, table_.origin(), chosen_);
  std::erase_if(chosen_, [ref](const ChosenScore& chosen) { return chosen.row->ref != ref; });
  for (const ChosenScore& chosen : chosen_) verdict.scores.push_back({chosen.transcript, chosen.score});
  return chosen_.empty() ? stretch.explain_snv(position, ref, alt) : Finding::scored;
}

}  // namespace metarnn
