#include "infer/annotation/batch_judge.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace metarnn {
namespace {

// Without branches, because the bases of a VCF are unpredictable.
bool is_bases(std::string_view text) {
  static constexpr auto kIsBase = [] {
    std::array<bool, 256> is_base{};
    for (size_t c = 0; c < is_base.size(); ++c) is_base[c] = parse_base(static_cast<char>(c)).has_value();
    return is_base;
  }();
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) { return kIsBase[c]; });
}

// What an editor or a spreadsheet has padded or quoted would otherwise pass for an unknown contig or a
// symbolic allele, and go unscored.
void require_clean(std::string_view text, const VcfSite& site, std::string_view file_name) {
  if (!text.starts_with('"') && !text.starts_with(' ') && !text.ends_with(' ') &&
      std::ranges::none_of(text, [](unsigned char c) { return c < ' '; })) {
    return;
  }
  reject("{}: the record at POS {} has quotes, spaces or control characters around {}. Remove them",
         file_name, site.position, quote(text));
}

}  // namespace

void AlleleCounts::add(const AlleleCounts& other) {
  std::ranges::transform(counts_, other.counts_, counts_.begin(), std::plus());
}

uint64_t AlleleCounts::total() const {
  return std::reduce(counts_.begin(), counts_.end());
}

uint64_t AlleleCounts::coding() const {
  return std::reduce(counts_.begin(), counts_.begin() + static_cast<int>(Finding::not_coding));
}

BatchJudge::BatchJudge(const ScoreTable& table, const IndelJudge* indels, VcfGenome genome,
                       std::string file_name)
    : lookup_(table, *genome.assembly),
      indels_(indels),
      genome_(std::move(genome)),
      file_name_(std::move(file_name)) {
  if (!genome_.shown_by_contigs && !table.lift().empty())
    other_assembly_.emplace(table, other_than(*genome_.assembly));
}

std::span<const JudgedAllele> BatchJudge::judge(std::span<const VcfSite> sites) {
  alleles_.clear();
  counts_ = {};
  elsewhere_ = {};
  for (size_t number = 0; number < sites.size(); ++number) {
    if (sites[number].contig != contig_name_) enter_contig(sites[number]);
    if (sites[number].alts != ".") judge_site(number, sites[number]);
  }
  if (indels_ != nullptr) judge_indels();
  for (const JudgedAllele& allele : alleles_) ++counts_[allele.verdict.finding];
  return alleles_;
}

void BatchJudge::enter_contig(const VcfSite& site) {
  const std::string_view contig_name = site.contig;
  require_clean(contig_name, site, file_name_);
  if (!fits_assembly(contig_name, *genome_.assembly)) {
    reject("{}: has records on {}, which is not a chromosome of {}. Correct --assembly or the header",
           file_name_, quote(contig_name), name(*genome_.assembly));
  }
  contig_name_ = contig_name;
  contig_ = parse_contig(contig_name);
  far_from_rows_ = contig_ ? Finding::not_coding : Finding::other_contig;
  if (contig_ == Contig::mt && !genome_.is_rcrs(contig_name)) {
    contig_.reset();
    far_from_rows_ = Finding::other_mitochondrion;
  }
}

void BatchJudge::judge_site(size_t number, const VcfSite& site) {
  const bool is_placed = contig_ && site.position >= 1 && site.position <= kLastPosition.one_based();
  const Locus locus = is_placed ? Locus{*contig_, Position(static_cast<int32_t>(site.position))} : Locus{};
  const bool has_bases = is_bases(site.ref);
  if (!has_bases) require_clean(site.ref, site, file_name_);
  const bool is_near =
      is_placed && has_bases && lookup_.is_near_rows(locus, static_cast<int32_t>(site.ref.size()));
  std::string_view rest = site.alts;
  for (bool more = true; more;) {
    const size_t before = rest.size();
    const std::string_view alt = take_until(rest, ',');
    more = alt.size() < before;
    const bool has_alt_bases = is_bases(alt);
    if (!has_alt_bases) require_clean(alt, site, file_name_);
    if (!is_near) {
      ++counts_[has_bases && has_alt_bases ? far_from_rows_ : Finding::symbolic];
      if (other_assembly_ && is_placed) try_elsewhere(locus, site.ref, alt);
    } else if (auto variant = make_variant(locus, site.ref, alt)) {
      Verdict verdict = lookup_.judge(*variant);
      alleles_.push_back({number, alt, std::move(*variant), std::move(verdict)});
    } else {
      alleles_.push_back({number, alt, {}, {Finding::symbolic}});
    }
  }
}

void BatchJudge::try_elsewhere(Locus locus, std::string_view ref, std::string_view alt) {
  if (ref.size() != 1 || alt.size() != 1 || !other_assembly_->is_near_rows(locus, 1)) return;
  const auto variant = make_variant(locus, ref, alt);
  const Finding finding = variant ? other_assembly_->judge(*variant).finding : Finding::symbolic;
  elsewhere_.agreeing += finding == Finding::scored ? 1 : 0;
  elsewhere_.differing += finding == Finding::ref_mismatch ? 1 : 0;
}

void BatchJudge::judge_indels() {
  std::vector<JudgedAllele*> waiting;
  std::vector<Variant> variants;
  std::vector<Verdict> verdicts;
  for (JudgedAllele& allele : alleles_) {
    if (allele.verdict.finding == Finding::symbolic || allele.variant.is_snv()) continue;
    waiting.push_back(&allele);
    variants.push_back(allele.variant);
    verdicts.push_back(allele.verdict);
  }
  if (waiting.empty()) return;
  indels_->judge(variants, *genome_.assembly, verdicts);
  for (size_t i = 0; i < waiting.size(); ++i) waiting[i]->verdict = std::move(verdicts[i]);
}

}  // namespace metarnn
