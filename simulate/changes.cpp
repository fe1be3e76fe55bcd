#include "simulate/changes.h"

#include <algorithm>

namespace metarnn::simulate {
namespace {

bool has_early_stop(const std::vector<Base>& coding) {
  for (size_t at = 0; at + 3 < coding.size(); at += 3) {
    if (Codon(coding[at], coding[at + 1], coding[at + 2]).residue() == kStop) return true;
  }
  return false;
}

Variant left_aligned(const Cluster& cluster, Position first, int32_t bases, bool deleted) {
  while (first - 1 > cluster.first && cluster.base(first - 1) == cluster.base(first + (bases - 1))) {
    first = first - 1;
  }
  Variant variant{
      {cluster.contig, first - 1}, cluster.bases(first - 1, bases + 1), cluster.bases(first - 1, 1)};
  if (!deleted) std::swap(variant.ref, variant.alt);
  return variant;
}

}  // namespace

CodingSnv draw_snv(const Cluster& cluster, const TranscriptModel& transcript, Random& random) {
  const int32_t place = random.between(1, transcript.length());
  const int phase = (place - 1) % 3;
  const auto coding_base = [&](int k) {
    return on_strand(cluster.base(transcript.position_of(place - phase + k)), transcript.strand);
  };
  const Codon codon(coding_base(0), coding_base(1), coding_base(2));
  const Position position = transcript.position_of(place);
  const Base ref = cluster.base(position);
  const auto alt = static_cast<Base>((static_cast<int>(ref) + random.between(1, 3)) % 4);
  return {{{cluster.contig, position}, {letter(ref)}, {letter(alt)}},
          place,
          alt,
          consequence_of(codon.residue(), codon.with(phase, on_strand(alt, transcript.strand)).residue())};
}

std::optional<CodingIndel> draw_indel(const Cluster& cluster, const TranscriptModel& transcript,
                                      bool in_frame, Random& random) {
  int32_t bases = in_frame ? 3 : random.between(1, 2);
  while (bases <= 42 && random.chance(0.5)) bases += 3;
  const int32_t first = random.between(4, transcript.length() - 3);
  const int32_t last = first + bases - 1;
  if (last > transcript.length() - 3) return {};
  const Position one_end = transcript.position_of(first);
  const Position other_end = transcript.position_of(last);
  if (std::abs(other_end - one_end) != bases - 1) return {};

  const bool deleted = random.chance(0.7);
  if (in_frame) {
    const std::vector<Base> coding = cluster.coding_sequence(transcript);
    std::vector<Base> changed(coding.begin(), coding.begin() + (deleted ? first - 1 : last));
    changed.insert(changed.end(), coding.begin() + (deleted ? last : first - 1), coding.end());
    if (has_early_stop(changed)) return {};
  }
  return CodingIndel{left_aligned(cluster, std::min(one_end, other_end), bases, deleted), first, last};
}

const TranscriptModel& draw_transcript(const Cluster& cluster, Random& random) {
  const TranscriptModel* chosen = &cluster.transcripts.front();
  int32_t total = 0;
  for (const TranscriptModel& transcript : cluster.transcripts) {
    if (!transcript.canonical) continue;
    total += transcript.length();
    if (random.between(1, total) <= transcript.length()) chosen = &transcript;
  }
  return *chosen;
}

}  // namespace metarnn::simulate
