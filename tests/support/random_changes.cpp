#include "tests/support/random_changes.h"

#include <algorithm>

namespace metarnn::test {
namespace {

using simulate::Cluster;
using simulate::Exon;
using simulate::TranscriptModel;

int size_of(const std::string& text) {
  return static_cast<int>(text.size());
}

std::string random_bases(int count, Random& random) {
  std::string bases;
  while (size_of(bases) < count) bases += "ACGT"[random.below(4)];
  return bases;
}

std::string applied(const Cluster& cluster, const Variant& variant) {
  return std::string(cluster.sequence)
      .replace(variant.locus.position - cluster.first, variant.ref.size(), variant.alt);
}

}  // namespace

Variant random_change(const Cluster& cluster, Random& random) {
  while (true) {
    const TranscriptModel& transcript = cluster.transcripts[random.below(cluster.transcripts.size())];
    const Exon& exon = transcript.exons[random.below(transcript.exons.size())];
    const Position at = random.chance(0.2)
                            ? (random.chance(0.5) ? exon.first : exon.last) + random.between(-6, 3)
                            : transcript.position_of(random.between(1, transcript.length()));
    const int bases =
        3 * random.between(1, random.chance(0.1) ? 20 : 3) - (random.chance(0.3) ? random.between(1, 2) : 0);
    const std::string anchor = cluster.bases(at, 1);
    const int replaced = random.between(2, 5);
    const std::vector<std::pair<std::string, std::string>> kinds{
        {cluster.bases(at, bases + 1), anchor},
        {cluster.bases(at, bases + 1), anchor},
        {anchor, anchor + random_bases(bases, random)},
        {anchor, cluster.bases(at, bases + 1)},
        {cluster.bases(at, replaced), random_bases(replaced, random)},
        {cluster.bases(at, replaced + bases), random_bases(replaced, random)}};
    const auto& [ref, alt] = kinds[random.below(kinds.size())];
    const auto variant = make_variant({cluster.contig, at}, ref, alt);
    if (variant && !variant->is_snv()) return *variant;
  }
}

std::vector<Variant> all_spellings(const Cluster& cluster, const Variant& variant) {
  const std::string changed = applied(cluster, variant);
  const std::string& original = cluster.sequence;
  const int shared_start = static_cast<int>(std::ranges::mismatch(original, changed).in1 - original.begin());
  const int shared_end = static_cast<int>(
      std::mismatch(original.rbegin(), original.rend(), changed.rbegin(), changed.rend()).first -
      original.rbegin());
  const int shorter = std::min(size_of(original), size_of(changed));
  std::vector<Variant> spellings;
  for (int start = std::max(1, std::min(shared_start, shorter - shared_end));
       start <= std::min(shared_start, shorter); ++start) {
    const int kept = std::min(shared_end, shorter - start);
    spellings.push_back({{cluster.contig, cluster.first + (start - 1)},
                         original.substr(start - 1, size_of(original) - kept - start + 1),
                         changed.substr(start - 1, size_of(changed) - kept - start + 1)});
  }
  return spellings;
}

std::string changed_coding_sequence(const Cluster& cluster, const TranscriptModel& transcript,
                                    const Variant& variant) {
  for (const Variant& spelling : all_spellings(cluster, variant)) {
    const Position start = spelling.locus.position + 1;
    std::string bases;
    bool inside = false;
    for (const Exon& exon : transcript.exons) {
      std::string part = cluster.bases(exon.first, exon.length());
      if (exon.first <= start && spelling.locus.position + size_of(spelling.ref) <= exon.last + 1) {
        part.replace(start - exon.first, spelling.ref.size() - 1, spelling.alt.substr(1));
        inside = true;
      }
      bases += part;
    }
    if (inside) return transcript.strand == Strand::forward ? bases : other_strand(bases);
  }
  return "";
}

std::string coding_text(const Cluster& cluster, const TranscriptModel& transcript) {
  std::string bases;
  for (const Exon& exon : transcript.exons) bases += cluster.bases(exon.first, exon.length());
  return transcript.strand == Strand::forward ? bases : other_strand(bases);
}

std::string translated(std::string_view bases) {
  std::string residues;
  for (; bases.size() >= 3; bases.remove_prefix(3)) residues += Codon::parse(bases.substr(0, 3)).residue();
  return residues;
}

std::string other_strand(std::string_view bases) {
  std::string other(bases.rbegin(), bases.rend());
  for (char& base : other) base = "TGCA"[std::string_view("ACGT").find(base)];
  return other;
}

}  // namespace metarnn::test
