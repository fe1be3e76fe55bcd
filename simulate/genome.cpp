#include "simulate/genome.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/error.h"
#include "core/io/ordered_pipeline.h"
#include "core/progress.h"
#include "core/text.h"
#include "simulate/streams.h"

namespace metarnn::simulate {
namespace {

constexpr int32_t kFewestCodons = 12;
constexpr int32_t kMostCodons = 4000;
// Three alleles a base, less the synonymous ones.
constexpr double kRowsPerBase = 2.27;
constexpr int kRowsPerSpliceSite = 6;

// How a cluster lies on GRCh37. Each oddity comes early, so that small genomes have them all.
enum class Fate : uint8_t { shifted, inverted, moved, gapped, broken };

Fate fate(size_t index, bool awkward) {
  switch (index % (awkward ? 7 : 200)) {
    case 2:
      return Fate::inverted;
    case 4:
      return Fate::moved;
    case 5:
      return Fate::gapped;
    default:
      return index % 3 == 0 ? Fate::broken : Fate::shifted;
  }
}

uint64_t expected_rows(const Cluster& cluster) {
  std::set<std::pair<std::string_view, Exon>> exons;
  std::set<Position> splice_sites;
  for (const TranscriptModel& transcript : cluster.transcripts) {
    for (size_t i = 0; i < transcript.exons.size(); ++i) {
      exons.emplace(transcript.gene, transcript.exons[i]);
      if (i > 0) splice_sites.insert({transcript.exons[i - 1].last + 1, transcript.exons[i].first - 1});
    }
  }
  int32_t bases = 0;
  std::string_view gene;
  Position covered;
  for (const auto& [owner, exon] : exons) {
    if (owner != std::exchange(gene, owner)) covered = Position(0);
    bases += std::max(0, exon.last - std::max(covered, exon.first - 1));
    covered = std::max(covered, exon.last);
  }
  return static_cast<uint64_t>(kRowsPerBase * bases) + kRowsPerSpliceSite * splice_sites.size();
}

// A small genome uses few chromosomes, so that each has several genes.
std::vector<Contig> contigs_for(size_t clusters) {
  const int count = static_cast<int>(std::clamp<size_t>(clusters / 3, 1, index(Contig::y) + 1));
  std::vector<Contig> contigs;
  for (int number = 1; number <= count; ++number) contigs.push_back(contig_number(number));
  if (count > 2 && contigs.back() < Contig::x) contigs.back() = Contig::x;
  return contigs;
}

int32_t length_on_both(Contig contig) {
  return std::min(length(contig, Assembly::grch38), length(contig, Assembly::grch37));
}

// The last tenth of a chromosome is kept for genes that GRCh38 has on another.
int32_t usable_length(Contig contig) {
  return length_on_both(contig) / 10 * 9;
}

}  // namespace

Genome::Genome(const Options& options) : options_(options) {
  if (options.variants < kFewestVariants || options.variants > kMostVariants) {
    reject("cannot simulate {} variants; ask for {} to {}", with_commas(options.variants),
           with_commas(kFewestVariants), with_commas(kMostVariants));
  }
  choose_sizes();
  choose_places();
}

Cluster Genome::draw(size_t index, int32_t codons) const {
  Random random = stream(options_.seed, Purpose::genes, index);
  return draw_cluster(index, codons, options_.awkward, random);
}

void Genome::choose_sizes() {
  // Human genes have a median of about 430 codons. Small genomes get shorter ones, and so a dozen or more.
  const auto variants = static_cast<double>(options_.variants);
  const double median = std::clamp(variants / 130, 20.0, options_.awkward ? 60.0 : 430.0);
  Random random = stream(options_.seed, Purpose::sizes, 0);
  while (rows_ + 3 * kFewestCodons < options_.variants) {
    const uint64_t left = options_.variants - rows_;
    int32_t codons = std::clamp(static_cast<int32_t>(median * std::exp(0.65 * random.normal())),
                                kFewestCodons, kMostCodons);
    Cluster cluster = draw(plots_.size(), codons);
    uint64_t rows = expected_rows(cluster);
    while (rows > left && codons > kFewestCodons) {
      codons = std::max(kFewestCodons, static_cast<int32_t>(codons * left / rows));
      cluster = draw(plots_.size(), codons);
      rows = expected_rows(cluster);
    }
    plots_.push_back({codons, static_cast<int32_t>(cluster.sequence.size()), rows_});
    rows_ += rows;
  }
}

void Genome::choose_places() {
  const std::vector<Contig> contigs = contigs_for(size());
  uint64_t total = 0;
  for (const Contig contig : contigs) total += usable_length(contig);

  Random random = stream(options_.seed, Purpose::places, 0);
  uint64_t so_far = 0;
  size_t begin = 0;
  for (const Contig contig : contigs) {
    so_far += usable_length(contig);
    const size_t end = size() * so_far / total;
    int32_t empty = usable_length(contig);
    for (size_t i = begin; i < end; ++i) empty -= plots_[i].span;
    const int32_t flank = empty / static_cast<int32_t>(2 * std::max<size_t>(end - begin, 1));

    const Contig other = contig_number(static_cast<int>(contig) % static_cast<int>(Contig::y) + 1);
    Position free_on_other(usable_length(other) + 1);
    Position at(1);
    for (; begin < end; ++begin) {
      Plot& plot = plots_[begin];
      plot.territory = {contig, at, at + (2 * flank + plot.span - 1)};
      plot.first = at + flank;
      plot.grch37 = {contig, plot.first + random.between(-flank / 2, flank / 2)};
      if (fate(begin, options_.awkward) == Fate::moved &&
          (free_on_other + plot.span).one_based() < length_on_both(other)) {
        plot.grch37 = {other, free_on_other};
        free_on_other = free_on_other + plot.span;
      }
      at = plot.territory.last + 1;
    }
  }
}

std::vector<LiftSegment> Genome::lift(size_t index, const Cluster& cluster) const {
  const Locus other = plots_[index].grch37;
  LiftSegment left{cluster.first, cluster.last(), other.position, cluster.contig, other.contig};
  const Fate kind = fate(index, options_.awkward);
  if (kind == Fate::inverted) {
    left.other_first = other.position + (cluster.last() - cluster.first);
    left.strand = Strand::reverse;
  }
  if (kind != Fate::gapped && kind != Fate::broken) return {left};

  // A gap leaves coding bases without a place. A break is extra bases on GRCh37, nearly always in an intron.
  const TranscriptModel& main = cluster.transcripts[0];
  LiftSegment right = left;
  const bool in_exon = kind == Fate::gapped || (options_.awkward && index % 2 == 0);
  left.last = in_exon ? main.position_of(main.length() / 2) : main.exons[0].last + 5;
  right.first = left.last + (kind == Fate::gapped ? 12 : 1);
  right.other_first = left.to_other(right.first) + static_cast<int32_t>(1 + index % 7);
  return {left, right};
}

Cluster Genome::cluster(size_t index) const {
  const Plot& plot = plots_[index];
  Cluster cluster = draw(index, plot.codons);
  const int32_t shift = plot.first - cluster.first;
  cluster.contig = plot.territory.contig;
  cluster.first = plot.first;
  for (TranscriptModel& transcript : cluster.transcripts) {
    for (Exon& exon : transcript.exons) exon = {exon.first + shift, exon.last + shift};
  }
  cluster.lift = lift(index, cluster);
  return cluster;
}

uint64_t Genome::share_before(size_t index, uint64_t total) const {
  return index == size() ? total : total * plots_[index].rows_before / rows_;
}

void Genome::for_each_cluster(const std::function<Step(size_t, Cluster)>& prepare) const {
  Progress progress("Simulating", size(), "genes");
  struct Work {
    size_t index = 0;
    Step step;
  };
  size_t next = 0;
  run_in_order([] { return std::make_unique<Work>(); },
               [&](Work& work) { return (work.index = next++) < size(); },
               [&](Work& work) { work.step = prepare(work.index, cluster(work.index)); },
               [&](Work& work) {
                 std::exchange(work.step, nullptr)();
                 progress.advance(1);
               });
}

}  // namespace metarnn::simulate
