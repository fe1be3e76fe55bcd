// Draws the exons of a cluster's genes first, and then a sequence that all of them can share.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "simulate/cluster.h"

namespace metarnn::simulate {
namespace {

constexpr int32_t kMargin = 100;
constexpr int32_t kShortestIntron = 12;
constexpr int32_t kFewestCodons = 4;

// A gene is drawn on the forward strand, and mirrored afterwards if need be.
using Gene = std::vector<TranscriptModel>;

Exon extent(const Gene& gene) {
  Exon all{gene[0].exons.front().first, gene[0].exons.back().last};
  for (const TranscriptModel& transcript : gene) {
    all = {std::min(all.first, transcript.exons.front().first),
           std::max(all.last, transcript.exons.back().last)};
  }
  return all;
}

// Moves every exon that starts at or after `from`.
void shift(Gene& gene, int32_t bases, Position from = Position(-kLastPosition.one_based())) {
  for (TranscriptModel& transcript : gene) {
    for (Exon& exon : transcript.exons) {
      if (exon.first >= from) exon = {exon.first + bases, exon.last + bases};
    }
  }
}

void mirror(Gene& gene) {
  for (TranscriptModel& transcript : gene) {
    transcript.strand = Strand::reverse;
    std::reverse(transcript.exons.begin(), transcript.exons.end());
    for (Exon& exon : transcript.exons) {
      exon = {Position(-exon.last.one_based()), Position(-exon.first.one_based())};
    }
  }
}

// Keeps the places from `first` to `last` of a forward transcript.
void clip(TranscriptModel& transcript, int32_t first, int32_t last) {
  const Exon kept{transcript.position_of(first), transcript.position_of(last)};
  std::erase_if(transcript.exons, [&](const Exon& e) { return e.last < kept.first || e.first > kept.last; });
  transcript.exons.front().first = kept.first;
  transcript.exons.back().last = kept.last;
}

class GeneDrawer {
 public:
  GeneDrawer(bool awkward, Random& random) : awkward_(awkward), random_(random) {}

  Gene gene(int32_t codons) {
    Gene gene{main_transcript(codons)};
    for (int others = random_.between(0, 10); others > 0; --others) {
      TranscriptModel other = gene[0];
      vary(other);
      if (other.length() < 3 * kFewestCodons) continue;
      other.appris = random_.chance(0.2) ? "alternative2" : ".";
      other.support_level = random_.chance(0.3) ? "." : std::to_string(random_.between(1, 5));
      gene.push_back(std::move(other));
    }
    gene[0].canonical = true;
    gene[0].appris = random_.chance(0.7) ? "principal1" : "principal3";
    gene[0].support_level = "1";
    if (random_.chance(0.5)) mirror(gene);
    return gene;
  }

  // Puts a base of one of the guest's exons on a base of one of the host's, in whatever frame results.
  void overlap(const Gene& host, Gene& guest) { shift(guest, any_base(host[0]) - any_base(guest[0])); }

  // Widens an intron of the host to hold the guest, or without one makes them close neighbours.
  void nest(Gene& host, Gene& guest) {
    const std::vector<Exon>& exons = host[0].exons;
    const Position start =
        exons[exons.size() > 1 ? random_.below(exons.size() - 1) : 0].last + kShortestIntron;
    const Exon size = extent(guest);
    shift(host, size.length() + kShortestIntron, start);
    shift(guest, start - size.first);
  }

 private:
  Position any_base(const TranscriptModel& transcript) {
    return transcript.position_of(random_.between(1, transcript.length()));
  }

  int32_t exon_length() {
    if (random_.chance(awkward_ ? 0.3 : 0.004)) return random_.between(1, awkward_ ? 3 : 9);
    return awkward_ ? random_.between(4, 70) : random_.between(40, random_.chance(0.1) ? 700 : 220);
  }

  TranscriptModel main_transcript(int32_t codons) {
    TranscriptModel transcript;
    Position at(0);
    for (int32_t left = 3 * codons; left > 0;) {
      const int32_t bases = std::min(left, exon_length());
      transcript.exons.push_back({at, at + (bases - 1)});
      at = at + bases + (awkward_ ? random_.between(kShortestIntron, 90) : random_.between(80, 700));
      left -= bases;
    }
    return transcript;
  }

  // Most transcripts of a real gene differ only outside the coding sequence, and so stay as they are.
  void vary(TranscriptModel& transcript) {
    std::vector<Exon>& exons = transcript.exons;
    const int32_t codons = transcript.length() / 3;
    const size_t inner = exons.size() > 2 ? random_.between(1, static_cast<int>(exons.size()) - 2) : 0;
    switch (random_.below(awkward_ ? 6 : 9)) {
      case 0:  // a later start
        clip(transcript, 3 * random_.between(1, codons / 2) + 1, 3 * codons);
        break;
      case 1:  // an annotation that ends early
        clip(transcript, 1, 3 * random_.between(codons / 3 + 1, codons - 1));
        transcript.has_stop = false;
        break;
      case 2:  // a skipped exon, after which the frame may differ
        if (inner == 0 || (exons[inner].length() % 3 != 0 && !random_.chance(awkward_ ? 0.5 : 0.01))) break;
        exons.erase(exons.begin() + static_cast<std::ptrdiff_t>(inner));
        if (transcript.length() % 3 != 0 && transcript.length() > 6) {
          clip(transcript, 1, transcript.length() / 3 * 3 - 3);
        }
        break;
      case 3:  // an acceptor some codons into the exon
        if (inner != 0 && exons[inner].length() > 12) {
          exons[inner].first = exons[inner].first + 3 * random_.between(1, 4);
        }
        break;
      case 4:  // a last exon of its own, inside an intron
        if (inner != 0 && exons[inner + 1].first - exons[inner].last > 4 * kShortestIntron) {
          exons.resize(inner + 1);
          const Position first = exons.back().last + kShortestIntron + 1;
          exons.push_back({first, first + (3 * random_.between(2, 7) - transcript.length() % 3 - 1)});
        }
        break;
      default:
        break;
    }
  }

  bool awkward_;
  Random& random_;
};

// The bases that start codons, stop codons and splice sites fix.
using Pins = std::map<Position, Base>;

// False, with `pins` as they were, if the transcript needs another base where one is fixed.
bool pin(const TranscriptModel& transcript, Codon stop, Pins& pins) {
  std::vector<std::pair<Position, Base>> wanted;
  const int32_t length = transcript.length();
  for (int phase = 0; phase < 3; ++phase) {
    wanted.emplace_back(transcript.position_of(1 + phase),
                        on_strand(Codon::parse("ATG").base(phase), transcript.strand));
    if (transcript.has_stop) {
      wanted.emplace_back(transcript.position_of(length - 2 + phase),
                          on_strand(stop.base(phase), transcript.strand));
    }
  }
  const std::string_view ends = transcript.strand == Strand::forward ? "GTAG" : "CTAC";
  for (size_t i = 1; i < transcript.exons.size(); ++i) {
    for (int k = 0; k < 2; ++k) {
      wanted.emplace_back(transcript.exons[i - 1].last + 1 + k, *parse_base(ends[k]));
      wanted.emplace_back(transcript.exons[i].first - 2 + k, *parse_base(ends[2 + k]));
    }
  }
  for (const auto& [position, base] : wanted) {
    if (const auto fixed = pins.find(position); fixed != pins.end() && fixed->second != base) return false;
  }
  pins.insert(wanted.begin(), wanted.end());
  return true;
}

void fill_sequence(Cluster& cluster, bool awkward, Random& random) {
  std::string& sequence = cluster.sequence;
  uint64_t bits = 0;
  for (size_t i = 0; i < sequence.size(); ++i, bits >>= 2) {
    if (i % 32 == 0) bits = random.bits();
    sequence[i] = letter(static_cast<Base>(bits & 3));
  }
  // Tandem repeats are where one indel has many spellings.
  for (size_t repeats = sequence.size() / (awkward ? 60 : 600); repeats > 0; --repeats) {
    const size_t unit = random.chance(0.5) ? 3 : random.between(1, 6);
    const size_t start = random.below(sequence.size());
    const size_t end = std::min(sequence.size(), start + unit + random.between(4, 20));
    for (size_t i = start + unit; i < end; ++i) sequence[i] = sequence[i - unit];
  }
}

// Changes free bases until no transcript has an early stop. False if the fixed ones do not allow that.
bool open_frames(Cluster& cluster, const Pins& pins, Random& random) {
  constexpr int kMostPasses = 30;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    bool open = true;
    for (const TranscriptModel& transcript : cluster.transcripts) {
      if (!transcript.canonical && transcript.exons == cluster.transcripts[0].exons) continue;
      const std::vector<Base> coding = cluster.coding_sequence(transcript);
      for (int32_t at = 0; at < std::ssize(coding) - (transcript.has_stop ? 3 : 0); at += 3) {
        if (Codon(coding[at], coding[at + 1], coding[at + 2]).residue() != kStop) continue;
        open = false;
        for (int phase = 0; phase < 3; ++phase) {
          const Position position = transcript.position_of(at + phase + 1);
          if (pins.contains(position)) continue;
          cluster.sequence[position - cluster.first] = letter(static_cast<Base>(random.below(4)));
        }
      }
    }
    if (open) return true;
  }
  return false;
}

std::vector<Gene> draw_genes(int32_t codons, bool awkward, Random& random) {
  GeneDrawer drawer(awkward, random);
  const auto guest = [&] { return drawer.gene(random.between(kFewestCodons + 2, codons / 2 + 8)); };
  std::vector<Gene> genes{drawer.gene(codons)};
  if (random.chance(awkward ? 0.4 : 0.05)) {
    genes.push_back(guest());
    drawer.nest(genes[0], genes.back());
  }
  if (random.chance(awkward ? 0.6 : 0.1)) {
    genes.push_back(guest());
    drawer.overlap(genes[0], genes.back());
  }
  return genes;
}

}  // namespace

Cluster draw_cluster(size_t number, int32_t codons, bool awkward, Random& random) {
  while (true) {
    std::vector<Gene> genes = draw_genes(codons, awkward, random);
    Exon all = extent(genes[0]);
    for (const Gene& gene : genes) {
      all = {std::min(all.first, extent(gene).first), std::max(all.last, extent(gene).last)};
    }

    Cluster cluster;
    Pins pins;
    for (size_t g = 0; g < genes.size(); ++g) {
      shift(genes[g], cluster.first + kMargin - all.first);
      const Codon stop = Codon::parse(std::string_view("TAATAGTGA").substr(3 * random.below(3), 3));
      // The main transcript seldom has the lowest id, so ranks and ids give different orders.
      size_t serial = random.below(genes[g].size());
      for (TranscriptModel& transcript : genes[g]) {
        if (!pin(transcript, stop, pins)) {
          if (transcript.canonical) break;
          continue;
        }
        transcript.gene = fmt::format("SIM{}{}", number + 1, g == 0 ? "" : g == 1 ? "B" : "C");
        transcript.id = fmt::format("SIMT{:08}{}{:02}", number + 1, g, serial++ % genes[g].size());
        cluster.transcripts.push_back(std::move(transcript));
      }
    }

    cluster.sequence.resize(all.length() + 2 * kMargin);
    fill_sequence(cluster, awkward, random);
    for (const auto& [position, base] : pins) cluster.sequence[position - cluster.first] = letter(base);
    if (open_frames(cluster, pins, random)) return cluster;
  }
}

}  // namespace metarnn::simulate
