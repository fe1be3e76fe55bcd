#include "simulate/cluster.h"

namespace metarnn::simulate {

int32_t TranscriptModel::length() const {
  int32_t bases = 0;
  for (const Exon& exon : exons) bases += exon.length();
  return bases;
}

Position TranscriptModel::position_of(int32_t place) const {
  int32_t offset = strand == Strand::forward ? place - 1 : length() - place;
  auto exon = exons.begin();
  for (; offset >= exon->length(); ++exon) offset -= exon->length();
  return exon->first + offset;
}

std::vector<Base> Cluster::coding_sequence(const TranscriptModel& transcript) const {
  std::vector<Base> coding(transcript.length());
  const int step = static_cast<int>(transcript.strand);
  std::ptrdiff_t at = step > 0 ? 0 : std::ssize(coding) - 1;
  for (const Exon& exon : transcript.exons) {
    for (const char c : std::string_view(sequence).substr(exon.first - first, exon.length())) {
      // Bits 1 to 3 of the letters A, C, G and T number them without a branch.
      coding[at] = on_strand(static_cast<Base>((c >> 1 ^ c >> 2) & 3), transcript.strand);
      at += step;
    }
  }
  return coding;
}

std::optional<LiftedLocus> Cluster::on_grch37(Position position) const {
  for (const LiftSegment& segment : lift) {
    if (segment.first <= position && position <= segment.last) {
      return LiftedLocus{{segment.other_contig, segment.to_other(position)}, segment.strand};
    }
  }
  return {};
}

}  // namespace metarnn::simulate
