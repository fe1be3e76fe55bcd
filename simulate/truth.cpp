#include "simulate/truth.h"

#include <algorithm>

#include "simulate/streams.h"

namespace metarnn::simulate {
namespace {

constexpr int32_t kDomainBases = 48;
// These give the class balances of the paper's training sets: 34% and 66% pathogenic.
constexpr double kMissenseIntercept = -1.56;
constexpr double kIndelIntercept = 1.12;

int32_t codon_start(int32_t place) {
  return place - (place - 1) % 3;
}

}  // namespace

float Truth::constraint(Locus locus, Strand strand, int32_t place) const {
  const Position start = locus.position - static_cast<int>(strand) * (place - codon_start(place));
  Random codon = stream(seed_, Purpose::codon, {locus.contig, start});
  Random domain = stream(seed_, Purpose::domain, {locus.contig, Position(start.one_based() / kDomainBases)});
  return 0.8F * quick_normal(codon) + 0.6F * quick_normal(domain);
}

float Truth::severity(Locus locus, Base alt) const {
  Random random = stream(seed_, Purpose::allele, locus, static_cast<uint64_t>(alt));
  return quick_normal(random);
}

double Truth::frequency(Locus locus, Base alt, float harm) const {
  Random random = stream(seed_, Purpose::frequency, locus, static_cast<uint64_t>(alt));
  if (!random.chance(std::max(0.01, 0.08 - 0.04 * harm))) return 0;
  const double decades = -std::log(1 - random.uniform()) * std::max(0.15, 0.4 - 0.15 * harm);
  return std::min(0.9, 1e-5 * std::pow(10.0, decades));
}

double Truth::mean_constraint(Contig contig, const TranscriptModel& transcript, int32_t first,
                              int32_t last) const {
  first = std::max(first, 1);
  last = std::min(last, transcript.length());
  double sum = 0;
  for (int32_t place = first; place <= last; ++place) {
    sum += constraint({contig, transcript.position_of(place)}, transcript.strand, place);
  }
  return first <= last ? sum / (last - first + 1) : 0;
}

double Truth::missense_log_odds(Contig contig, const TranscriptModel& transcript, int32_t place,
                                Base alt) const {
  const Locus locus{contig, transcript.position_of(place)};
  const int32_t start = codon_start(place);
  const double neighbours = mean_constraint(contig, transcript, start - 3, start - 1) +
                            mean_constraint(contig, transcript, start + 3, start + 5);
  const float own = harm(constraint(locus, transcript.strand, place), severity(locus, alt));
  const double seen = frequency(locus, alt, own);
  return kMissenseIntercept + 2.4 * own + 1.3 * neighbours - (seen > 0 ? std::log10(seen * 1e6) : 0);
}

double Truth::indel_log_odds(Contig contig, const TranscriptModel& transcript, int32_t first_place,
                             int32_t last_place) const {
  const int32_t first = codon_start(first_place) - 3;
  const int32_t last = codon_start(last_place) + 5;
  const int32_t codons = (last - first + 1) / 3;
  return kIndelIntercept + 4.5 * mean_constraint(contig, transcript, first, last) + 0.2 * (codons - 3);
}

}  // namespace metarnn::simulate
