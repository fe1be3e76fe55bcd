#include "simulate/rows.h"

#include <algorithm>
#include <memory>

#include "simulate/files.h"
#include "simulate/scores.h"
#include "simulate/streams.h"
#include "simulate/truth.h"

namespace metarnn::simulate {
namespace {

constexpr int32_t kSpliceSiteBases = 2;

// Follows one transcript along the genome.
class TranscriptWalk {
 public:
  TranscriptWalk(const Cluster& cluster, const TranscriptModel& model, uint64_t missing)
      : model_(&model), rank_(model.rank()), coding_(cluster.coding_sequence(model)), missing_(missing) {}

  const TranscriptModel& model() const { return *model_; }
  uint64_t missing() const { return missing_; }

  // Nothing unless the position is coding or a splice site. Positions must ascend.
  std::optional<SourceTranscript> at(Position position) {
    const std::vector<Exon>& exons = model_->exons;
    if (position < exons.front().first || position > exons.back().last) return {};
    while (position > exons[exon_].last + kSpliceSiteBases) before_ += exons[exon_++].length();
    const Exon& exon = exons[exon_];
    if (position < exon.first - kSpliceSiteBases) return {};
    SourceTranscript site{model_->id, model_->gene, rank_, model_->strand};
    if (exon.first <= position && position <= exon.last) {
      const int32_t offset = before_ + (position - exon.first);
      site.place =
          site.strand == Strand::forward ? offset + 1 : static_cast<int32_t>(coding_.size()) - offset;
      const Base* codon = &coding_[(site.place - 1) / 3 * 3];
      site.codon = Codon(codon[0], codon[1], codon[2]);
    }
    return site;
  }

 private:
  const TranscriptModel* model_;
  TranscriptRank rank_;
  std::vector<Base> coding_;
  uint64_t missing_;
  size_t exon_ = 0;
  int32_t before_ = 0;  // coding bases in the exons to the left
};

using ResidueChange = std::pair<char, char>;

ResidueChange residue_change(const SourceTranscript& site, Base alt) {
  if (site.place == kNoPlace) return {kNoResidue, kNoResidue};
  return {site.codon.residue(), site.codon.with((site.place - 1) % 3, on_strand(alt, site.strand)).residue()};
}

// The exons with their splice sites, merged.
std::vector<Exon> covered_stretches(const Cluster& cluster) {
  std::vector<Exon> exons;
  for (const TranscriptModel& transcript : cluster.transcripts) {
    for (const Exon& exon : transcript.exons) {
      exons.push_back({exon.first - kSpliceSiteBases, exon.last + kSpliceSiteBases});
    }
  }
  std::sort(exons.begin(), exons.end());
  std::vector<Exon> merged;
  for (const Exon& exon : exons) {
    if (merged.empty() || exon.first > merged.back().last) merged.push_back(exon);
    merged.back().last = std::max(merged.back().last, exon.last);
  }
  return merged;
}

}  // namespace

class ClusterRows::Builder {
 public:
  Builder(ClusterRows& result, uint64_t seed)
      : result_(result),
        cluster_(result.cluster_),
        truth_(seed),
        random_(stream(seed, Purpose::scores, {cluster_.contig, cluster_.first})),
        base_features_(store_columns().features.size()) {
    uint64_t missing = 0;
    for (const TranscriptModel& transcript : cluster_.transcripts) {
      if (transcript.canonical) missing = draw_missing_scores(random_);
      walks_.emplace_back(cluster_, transcript, missing);
    }
    // dbNSFP does not list transcripts by rank.
    std::sort(walks_.begin(), walks_.end(),
              [](const TranscriptWalk& a, const TranscriptWalk& b) { return a.model().id < b.model().id; });
  }

  void build() {
    const std::vector<Exon> stretches = covered_stretches(cluster_);
    reserve(stretches);
    for (const Exon& stretch : stretches) {
      for (Position position = stretch.first; position <= stretch.last; position = position + 1)
        add(position);
    }
  }

 private:
  // Room for the most that there can be, so that no row's spans are ever moved.
  void reserve(const std::vector<Exon>& stretches) {
    size_t sites = 0;
    for (const TranscriptModel& transcript : cluster_.transcripts) {
      sites += transcript.length() + 2 * kSpliceSiteBases * transcript.exons.size();
    }
    size_t bases = 0;
    for (const Exon& stretch : stretches) bases += stretch.length();
    result_.rows_.reserve(3 * bases);
    result_.transcripts_.reserve(4 * sites);
    result_.codes_.reserve(3 * sites * (base_features_.size() + store_columns().comparisons.size()));
  }

  void add(Position position) {
    std::vector<SourceTranscript>& transcripts = result_.transcripts_;
    const size_t begin = transcripts.size();
    missing_.clear();
    for (TranscriptWalk& walk : walks_) {
      if (const std::optional<SourceTranscript> site = walk.at(position)) {
        transcripts.push_back(*site);
        missing_.push_back(walk.missing());
      }
    }
    const std::span<const SourceTranscript> sites = std::span(transcripts).subspan(begin);
    if (sites.empty()) return;

    SourceRow row{{cluster_.contig, position}};
    if (const auto other = cluster_.on_grch37(position)) row.other_locus = other->locus;
    row.ref = cluster_.base(position);
    const auto coding = std::find_if(sites.begin(), sites.end(),
                                     [](const SourceTranscript& s) { return s.place != kNoPlace; });
    constraint_ = coding == sites.end() ? 1 : truth_.constraint(row.locus, coding->strand, coding->place);
    draw_base_scores(constraint_, random_, base_features_);
    for (const Base alt : {Base::a, Base::c, Base::g, Base::t}) {
      row.alt = alt;
      if (alt != row.ref) add_allele(row, sites);
    }
  }

  // One row for each change of residue that the allele makes on some transcript.
  void add_allele(SourceRow& row, std::span<const SourceTranscript> sites) {
    changes_.clear();
    for (const SourceTranscript& site : sites) changes_.push_back(residue_change(site, row.alt));
    for (size_t i = 0; i < sites.size(); ++i) {
      const ResidueChange change = changes_[i];
      if (std::find(changes_.begin(), changes_.end(), change) - changes_.begin() < std::ptrdiff_t(i))
        continue;
      std::tie(row.aaref, row.aaalt) = change;
      row.consequence = consequence_of(row.aaref, row.aaalt);
      if (row.consequence == Consequence::synonymous) continue;
      row.transcripts = sites_with(change, sites);
      add_scores(row, missing_[i]);
      result_.rows_.push_back(row);
    }
  }

  std::span<const SourceTranscript> sites_with(ResidueChange change,
                                               std::span<const SourceTranscript> sites) {
    if (std::count(changes_.begin(), changes_.end(), change) == std::ssize(sites)) return sites;
    const size_t begin = result_.transcripts_.size();
    for (size_t i = 0; i < sites.size(); ++i) {
      if (changes_[i] == change) result_.transcripts_.push_back(sites[i]);
    }
    return std::span(result_.transcripts_).subspan(begin);
  }

  void add_scores(SourceRow& row, uint64_t missing) {
    std::vector<Code>& codes = result_.codes_;
    const size_t begin = codes.size();
    codes.insert(codes.end(), base_features_.begin(), base_features_.end());
    codes.resize(codes.size() + store_columns().comparisons.size() * row.transcripts.size());
    const std::span<Code> features = std::span(codes).subspan(begin, base_features_.size());
    const std::span<Code> comparisons = std::span(codes).subspan(begin + features.size());

    constexpr float kHarmOfTruncation = 2;
    const bool is_missense = row.consequence == Consequence::missense;
    const float harm =
        is_missense ? Truth::harm(constraint_, truth_.severity(row.locus, row.alt)) : kHarmOfTruncation;
    draw_allele_scores({harm, truth_.frequency(row.locus, row.alt, harm), is_missense, missing}, random_,
                       features, comparisons);
    row.features = features;
    row.comparisons = comparisons;
  }

  ClusterRows& result_;
  const Cluster& cluster_;
  Truth truth_;
  Random random_;
  std::vector<TranscriptWalk> walks_;
  // Of the current position.
  float constraint_ = 0;
  std::vector<Code> base_features_;
  std::vector<uint64_t> missing_;       // for each site
  std::vector<ResidueChange> changes_;  // likewise
};

ClusterRows::ClusterRows(Cluster cluster, uint64_t seed) : cluster_(std::move(cluster)) {
  Builder(*this, seed).build();
}

void for_each_row(const Genome& genome, const std::function<void(const SourceRow&)>& visit) {
  genome.for_each_cluster([&](size_t, Cluster cluster) {
    return [&visit, rows = std::make_shared<ClusterRows>(std::move(cluster), genome.options().seed)] {
      for (const SourceRow& row : rows->rows()) visit(row);
    };
  });
}

Tally write_store(const Genome& genome, const Path& path, size_t block_rows, const std::string& command) {
  StoreWriter store(path, store_columns(), block_rows);
  for_each_row(genome, [&](const SourceRow& row) { store.add(row); });
  return store.finish({command, Assembly::grch38, "simulated"});
}

}  // namespace metarnn::simulate
