#include "tests/cli/small_table.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/error.h"
#include "core/genome/codon.h"
#include "tests/support/program.h"

namespace metarnn::test {
namespace {

struct Gene {
  std::string name;
  int contig;
  std::string sequence;  // 5' to 3', with introns in lower case
  int start;
  int step;
  int grch37_contig;
  int grch37_start;
  std::string score;  // empty to go by ALT
};

// By contig and position.
using Rows = std::multimap<std::pair<int, int>, std::string>;

void add_rows(const Gene& gene, bool all_rows, Rows& rows) {
  const Strand strand = gene.step > 0 ? Strand::forward : Strand::reverse;
  const auto contig = [](int number) { return number == 25 ? "M" : std::to_string(number); };
  std::string coding = gene.sequence;
  std::erase_if(coding, [](char c) { return c >= 'a'; });
  int place = -1;
  for (int i = 0; i < std::ssize(gene.sequence); ++i) {
    const bool is_coding = gene.sequence[i] < 'a';
    place += is_coding ? 1 : 0;
    const auto base = parse_base(gene.sequence[i]);
    if (!base) continue;
    const Codon codon = is_coding ? Codon::parse(coding.substr(place - place % 3, 3)) : Codon();
    const auto residue = [&](Codon of) {
      return gene.contig == 25 && of.text() == "TGA" ? 'W' : of.residue();
    };
    for (const Base alt : {Base::a, Base::c, Base::g, Base::t}) {
      const char before = residue(codon);
      const char after = is_coding ? residue(codon.with(place % 3, on_strand(alt, strand))) : '.';
      const bool is_missense = is_coding && before != 'X' && after != 'X';
      if (on_strand(alt, strand) == base || (is_coding && before == after) || !(is_missense || all_rows))
        continue;
      const int position = gene.start + gene.step * i;
      const std::string by_alt = std::array{"0.2", "0.3", "0.5", "0.7"}[static_cast<size_t>(alt)];
      rows.emplace(std::pair(gene.contig, position),
                   fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\tT_{}\t{}\t{}\t{}\t{}\n",
                               contig(gene.contig), position, letter(on_strand(*base, strand)), letter(alt),
                               before, after, contig(gene.grch37_contig), gene.grch37_start + i, gene.name,
                               gene.name, gene.step > 0 ? '+' : '-', codon.text(),
                               is_coding ? fmt::format("{}\t{}", place / 3 + 1, place % 3 + 1) : "-1\t.",
                               gene.score.empty() ? by_alt : gene.score));
    }
  }
}

}  // namespace

std::string write_small_table(const Scratch& folder, bool all_rows) {
  std::string forward = "ATGGCTAAATGGCAgt" + std::string(82, 'n') + "agGGAGGAGGAGCTGTACCGA";
  for (int i = 0; i < 20; ++i) forward += "GCC";
  Rows rows;
  for (const Gene& gene : {Gene{"FWD", 1, forward + "TAA", 1001, 1, 1, 1501, ""},
                           Gene{"OVER", 1, "CCGCCGCCG", 1121, 1, 1, 1621, "0.8"},
                           Gene{"REV", 2, "ATGGCTTGGTAA", 2012, -1, 3, 7001, ""},
                           Gene{"COPY", 4, "ATGGCTTGG", 3001, 1, 3, 7001, "0.8"},
                           Gene{"MITO", 25, "ATGTGGTAA", 101, 1, 25, 101, ""}}) {
    add_rows(gene, all_rows, rows);
  }
  std::string text =
      "#chr\tpos(1-based)\tref\talt\taaref\taaalt\thg19_chr\thg19_pos(1-based)\tgenename\tEnsembl_"
      "transcriptid\t"
      "cds_strand\trefcodon\taapos\tcodonpos\tS\n";
  for (const auto& [locus, line] : rows) text += line;
  run_ok({"ingest", "--features",
          folder.write("features.yaml",
                       "features:\n  - {name: S, range: [0, 1], damaging: high}\n"
                       "comparisons:\n  - {name: S, range: [0, 1], damaging: high}\n"),
          "-o", folder / "store.h5", folder.write("rows.tsv", text)});
  run_ok({"score", "--store", folder / "store.h5", "--column", "S", "-o", folder / "scores.h5"});
  return folder / "scores.h5";
}

const std::string& small_table() {
  static const Scratch folder;
  static const std::string table = write_small_table(folder);
  return table;
}

}  // namespace metarnn::test
