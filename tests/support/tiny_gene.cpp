#include "tests/support/tiny_gene.h"

#include <fmt/core.h>

#include "core/io/ingest.h"

namespace metarnn::test {
namespace {

std::string rows_at(int position) {
  const int place = position < 200 ? position - 100 : position % 100 + 7;
  const char* transcripts = position < 200   ? "TB;TA\t.;YES\t0.75;0.25"
                            : position < 300 ? "TA\tYES\t0.25"
                                             : "TB\t.\t0.75";
  std::string rows;
  for (int allele = 0; allele < 3; ++allele) {
    const char* frequencies = allele == 0 && position == 101   ? "0.01\t.\t0.002"
                              : allele == 0 && position == 102 ? "0.3\t0.2\t."
                                                               : ".\t.\t.";
    rows +=
        fmt::format("1\t{}\tA\t{}\t1\t{}\tK\t{}\t{}\t{}\tAAA\t+\tGENE1\t{}\t{}\t{}\n", position,
                    "CGT"[allele], position + 1000, position == 104 && allele == 2 ? 'X' : 'R',
                    (place + 2) / 3, (place - 1) % 3 + 1, transcripts, position + 3 * allele, frequencies);
  }
  return rows;
}

}  // namespace

std::string tiny_gene_store(const Scratch& folder, size_t block_rows) {
  std::string text =
      "#chr\tpos(1-based)\tref\talt\thg19_chr\thg19_pos(1-based)\taaref\taaalt\taapos\tcodonpos\trefcodon\t"
      "cds_strand\tgenename\tEnsembl_transcriptid\tVEP_canonical\tother\tscore\tgnomAD_exomes\tgnomAD_"
      "genomes\t"
      "ExAC\n";
  for (const auto& [first, last] : {std::pair(101, 107), {201, 205}, {301, 305}}) {
    for (int position = first; position <= last; ++position) text += rows_at(position);
  }
  const std::string features = folder.write("gene.yaml",
                                            "features:\n"
                                            "  - {name: score, range: [0, 400], damaging: high}\n"
                                            "  - {name: gnomAD_exomes, frequency: true}\n"
                                            "  - {name: gnomAD_genomes, frequency: true}\n"
                                            "  - {name: ExAC, frequency: true}\n"
                                            "comparisons:\n"
                                            "  - {name: other, range: [0, 1], damaging: high}\n");
  ingest({read_feature_file(features), {folder.write("gene.tsv", text)}, folder / "gene.h5", {}, block_rows});
  return folder / "gene.h5";
}

}  // namespace metarnn::test
