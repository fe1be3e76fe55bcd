#include "infer/annotation/query.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/genome/region_set.h"
#include "core/io/vcf_header.h"
#include "core/text.h"

namespace metarnn {
namespace {

bool is_named(const Transcript& transcript, std::string_view wanted) {
  return equals_ignoring_case(transcript.gene, wanted) || equals_ignoring_case(transcript.id, wanted);
}

// The part of a segment that a region of the other assembly covers, on the segment's own.
std::optional<Region> lifted_part(const LiftSegment& segment, const Region& other) {
  if (segment.other_contig != other.contig) return {};
  const auto [low, high] = std::minmax({segment.from_other(other.first), segment.from_other(other.last)});
  const Region part{segment.contig, std::max(low, segment.first), std::min(high, segment.last)};
  return part.first <= part.last ? std::optional(part) : std::nullopt;
}

}  // namespace

TableQuery::TableQuery(const ScoreTable& table, Assembly assembly, TranscriptRule rule,
                       std::function<void(std::string_view)> write)
    : table_(table),
      assembly_(assembly),
      write_(std::move(write)),
      cursor_(table),
      formatter_(table.origin(), rule) {
  require_positions(table, assembly);
  table.origin().require_rule(rule);
}

std::string TableQuery::answer(std::string_view question) {
  question = trim(question);
  lines_ = 0;
  const auto variant = parse_variant(question);
  const auto region = variant
                          ? Region{variant->locus.contig, variant->locus.position, variant->locus.position}
                          : parse_region(question);
  if (!region) {
    write_name(question);
  } else if (!fits_assembly(question.substr(0, question.find_first_of(":-")), assembly_)) {
    reject("{} is not on a chromosome of {}. Correct it, or give --assembly", quote(question),
           name(assembly_));
  } else if (!variant || variant->is_snv()) {
    write_region(*region, {variant});
  }
  if (lines_ > 0) return "";
  return std::string(variant ? name(TableLookup(table_, assembly_).judge(*variant).finding)
                             : "no scored alleles");
}

void TableQuery::write_region(const Region& region, const Filter& filter) {
  if (!needs_lift(table_, assembly_, region.contig)) {
    write_own_region(region, filter);
    return;
  }
  for (const LiftSegment& segment : table_.lift().segments()) {
    if (const auto part = lifted_part(segment, region)) write_own_region(*part, filter);
  }
}

void TableQuery::write_name(std::string_view wanted) {
  std::vector<Region> spans;
  std::vector<std::string> genes;
  for (int number = 1; number <= kContigCount; ++number) {
    for (const Transcript& transcript : table_.transcripts(contig_number(number))) {
      if (is_named(transcript, wanted))
        spans.push_back({contig_number(number), transcript.first, transcript.last});
      if (genes.empty() || genes.back() != transcript.gene) genes.push_back(transcript.gene);
    }
  }
  if (spans.empty()) {
    reject(
        "{} is no variant (17:7675088:C:T), no region (17:7675000-7676000), and no gene or transcript of "
        "{}.{}",
        quote(wanted), table_.name(), suggestion(wanted, genes));
  }
  const RegionSet merged(spans);
  for (const Region& region : merged.regions()) write_own_region(region, {.name = wanted});
}

// Page by page, so that a whole chromosome takes no more memory than one base.
void TableQuery::write_own_region(const Region& region, const Filter& filter) {
  const auto pages = table_.pages(region.contig);
  for (auto page = std::ranges::lower_bound(pages, region.first, {}, &PageSummary::last);
       page != pages.end() && page->first <= region.last; ++page) {
    cursor_.read({region.contig, std::max(region.first, page->first), std::min(region.last, page->last)},
                 rows_);
    if (!filter.name.empty()) {
      const auto transcripts = table_.transcripts(region.contig);
      for (TranscriptScore& entry : rows_.scores) {
        if (!is_named(transcripts[entry.transcript], filter.name)) entry.score = kMissingCode;
      }
    }
    text_.clear();
    for (std::span<ScoredRow> rest = rows_.rows; !rest.empty();) {
      const auto end = std::ranges::find_if(rest, [&](const ScoredRow& row) {
        return row.position != rest[0].position || row.alt != rest[0].alt;
      });
      append_allele(region.contig, {rest.begin(), end}, filter);
      rest = {end, rest.end()};
    }
    write_(text_);
  }
}

void TableQuery::append_allele(Contig contig, std::span<ScoredRow> rows, const Filter& filter) {
  const Locus own{contig, rows[0].position};
  const auto place = needs_lift(table_, assembly_, contig) ? table_.lift().to_other(own) : LiftedLocus{own};
  if (!place) return;
  for (ScoredRow& row : rows) {
    row.position = place->locus.position;
    row.ref = on_strand(row.ref, place->strand);
    row.alt = on_strand(row.alt, place->strand);
  }
  if (filter.variant &&
      *filter.variant != Variant{place->locus, {letter(rows[0].ref)}, {letter(rows[0].alt)}})
    return;
  lines_ += formatter_.append(place->locus.contig, rows_, rows, table_.transcripts(contig), text_);
}

}  // namespace metarnn
