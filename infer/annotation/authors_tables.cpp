#include "infer/annotation/authors_tables.h"

#include "core/error.h"

namespace metarnn {

std::array<Path, 2> AuthorsTables::paths(const Path& prefix) {
  return {prefix.string() + ".nsSNV.annotated", prefix.string() + ".indel.annotated"};
}

void AuthorsTables::append_line(const VcfSite& site, const JudgedAllele& allele, Lines& lines) {
  std::string transcripts;
  std::string scores;
  for (const Verdict::Score& score : allele.verdict.scores) {
    if (!scores.empty()) {
      transcripts += ';';
      scores += ';';
    }
    transcripts += vcf_encoded(score.transcript->id);
    allele.verdict.origin->append_score(score.code, scores);
  }
  lines[allele.variant.is_snv() ? 0 : 1] +=
      fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", name(allele.variant.locus.contig), site.position, site.ref,
                  allele.alt, text_cell(transcripts), scores);
}

AuthorsTables::AuthorsTables(const Path& prefix) : snvs_(paths(prefix)[0]), indels_(paths(prefix)[1]) {
  const std::string columns = "#CHROM\tPOS\tREF\tALT\tTRANSCRIPT\t";
  write({columns + "MetaRNN_score\n", columns + "MetaRNN-indel_score\n"});
}

void AuthorsTables::write(const Lines& lines) {
  snvs_.write(lines[0]);
  indels_.write(lines[1]);
}

void AuthorsTables::commit() {
  snvs_.commit();
  indels_.commit();
}

}  // namespace metarnn
