// Verdicts from a table's rows, against brute force on the simulated genes that the rows came from.
#include "infer/annotation/table_lookup.h"

#include <map>
#include <set>

#include "infer/score_store.h"
#include "simulate/files.h"
#include "tests/support/files.h"
#include "tests/support/random_changes.h"

namespace metarnn::test {
namespace {

using simulate::Cluster;

// What each SNV of a coding base or a splice site does, on any transcript.
using Effects = std::map<std::pair<Position, Base>, std::set<Finding>>;

Effects effects_of_snvs(const Cluster& cluster) {
  Effects effects;
  for (const simulate::TranscriptModel& transcript : cluster.transcripts) {
    const std::vector<Base> bases = cluster.coding_sequence(transcript);
    for (const Base alt : {Base::a, Base::c, Base::g, Base::t}) {
      for (int32_t i = 0; i < transcript.length(); ++i) {
        const int32_t start = i - i % 3;
        const Codon codon(bases[start], bases[start + 1], bases[start + 2]);
        const char before = codon.residue();
        const char after = codon.with(i % 3, on_strand(alt, transcript.strand)).residue();
        effects[{transcript.position_of(i + 1), alt}].insert(before == after ? Finding::synonymous
                                                             : before == kStop || after == kStop
                                                                 ? Finding::stop
                                                                 : Finding::scored);
      }
      for (size_t exon = 1; exon < transcript.exons.size(); ++exon) {
        for (const int32_t depth : {1, 2}) {
          effects[{transcript.exons[exon - 1].last + depth, alt}].insert(Finding::splice);
          effects[{transcript.exons[exon].first - depth, alt}].insert(Finding::splice);
        }
      }
    }
  }
  return effects;
}

class SimulatedTable : public testing::Test {
 protected:
  // A frequency is never missing, so every missense allele has a score.
  std::string write_table() const {
    simulate::write_store(genome, folder / "store.h5");
    const Store store(folder / "store.h5");
    score_column(store, store.columns().features.back().name, {folder / "scores.h5"});
    return folder / "scores.h5";
  }

  Scratch folder;
  simulate::Genome genome{{.variants = 20'000, .seed = 5, .awkward = true}};
  ScoreTable table{write_table()};
  TableLookup grch38{table, Assembly::grch38};
  TableLookup grch37{table, Assembly::grch37};
};

TEST_F(SimulatedTable, NoVerdictOnAnSnvContradictsTheGenesOnEitherAssembly) {
  std::map<Finding, int> counts;
  int synonymous = 0;
  for (size_t number = 0; number < genome.size(); ++number) {
    const Cluster cluster = genome.cluster(number);
    Effects effects = effects_of_snvs(cluster);
    for (Position position = cluster.first; position <= cluster.last(); position = position + 1) {
      const Base ref = cluster.base(position);
      const auto alt = static_cast<Base>((static_cast<int>(ref) + 1 + position.one_based() % 3) % 4);
      const Variant snv{{cluster.contig, position}, {letter(ref)}, {letter(alt)}};
      const std::set<Finding>& truth = effects[{position, alt}];
      const Finding finding = grch38.judge(snv).finding;
      const bool is_silent = truth.empty() || truth == std::set{Finding::synonymous};
      ++counts[finding];
      synonymous += is_silent && !truth.empty() ? 1 : 0;
      const bool is_unsettled = is_silent && (finding == Finding::no_data || finding == Finding::not_coding);
      ASSERT_TRUE(is_unsettled || (!truth.empty() && finding == *truth.begin()))
          << snv.text() << ' ' << name(finding);
      ASSERT_TRUE(!is_coding(finding) || grch38.is_near_rows(snv.locus, 1)) << snv.text();

      if (const auto other = cluster.on_grch37(position); other && finding == Finding::scored) {
        const Variant there{
            other->locus, {letter(on_strand(ref, other->strand))}, {letter(on_strand(alt, other->strand))}};
        ASSERT_EQ(grch37.judge(there).finding, Finding::scored) << snv.text();
      }
    }
  }
  EXPECT_GT(counts[Finding::scored], 4000);
  EXPECT_GT(counts[Finding::synonymous], synonymous * 9 / 10);
}

TEST_F(SimulatedTable, AChangeInsideAnExonIsAFrameshiftOnlyByItsLength) {
  Random random(1);
  int inside = 0;
  int named = 0;
  for (size_t number = 0; number < genome.size(); ++number) {
    const Cluster cluster = genome.cluster(number);
    for (int draw = 0; draw < 40; ++draw) {
      const Variant drawn = random_change(cluster, random);
      const Variant variant = *make_variant(drawn.locus, drawn.ref, drawn.alt);
      if (variant.is_snv()) continue;
      const Finding finding = grch38.judge(variant).finding;
      ASSERT_NE(finding, Finding::ref_mismatch) << variant.text();
      if (changed_coding_sequence(cluster, cluster.transcripts.front(), drawn).empty()) continue;
      ++inside;
      if (finding != Finding::frameshift && finding != Finding::no_indel_model) continue;
      ++named;
      EXPECT_EQ(finding == Finding::frameshift, variant.ref.size() % 3 != variant.alt.size() % 3)
          << variant.text();
    }
  }
  EXPECT_GT(named, inside * 8 / 10);
}

}  // namespace
}  // namespace metarnn::test
