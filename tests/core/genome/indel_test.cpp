// Hand-made genes, in which exons are upper case and introns lower case.
#include "core/genome/indel.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/random_changes.h"

namespace metarnn {
namespace {

struct GeneOptions {
  bool splice_rows = true;
  Contig contig = contig_number(1);
  int32_t lost_codon = 0;  // one whose rows the source lacks
};

// The rows that dbNSFP would have for a forward gene whose first letter is position 1.
std::vector<ObservedBase> rows_of(const std::string& gene, const GeneOptions& options) {
  std::string coding;
  std::ranges::copy_if(gene, std::back_inserter(coding), [](char c) { return c < 'a'; });
  const size_t first = gene.find_first_of("ACGT");
  const size_t last = gene.find_last_of("ACGT");
  std::vector<ObservedBase> rows;
  int32_t place = 0;
  for (size_t i = first; i <= last; ++i) {
    const ObservedBase row{Position(static_cast<int32_t>(i + 1)), *parse_base(gene[i])};
    if (gene[i] >= 'a') {
      if (options.splice_rows && gene.substr(i - 2, 5).find_first_of("ACGT") != std::string::npos)
        rows.push_back(row);
      continue;
    }
    const Codon codon = Codon::parse(coding.substr(place / 3 * 3, 3));
    const int phase = place++ % 3;
    const bool fourfold = std::ranges::all_of(std::array{Base::a, Base::c, Base::g, Base::t}, [&](Base base) {
      return codon.with(phase, base).residue() == codon.residue();
    });
    if (!fourfold && (place + 2) / 3 != options.lost_codon)
      rows.push_back({row.position, row.ref, place, codon});
  }
  return rows;
}

class HandMadeGene : public testing::TestWithParam<Strand> {
 protected:
  // "in frame: A2del", or another effect alone.
  static std::string effect(const std::string& gene, int32_t position, const std::string& ref,
                            const std::string& alt, const GeneOptions& options = {}) {
    const auto size = static_cast<int32_t>(gene.size());
    std::vector<ObservedBase> rows = rows_of(gene, options);
    Variant variant{{options.contig, Position(position)}, ref, alt};
    if (GetParam() == Strand::reverse) {
      std::reverse(rows.begin(), rows.end());
      for (ObservedBase& row : rows)
        row = {Position(size + 1 - row.position.one_based()), complement(row.ref), row.place, row.codon};
      variant = {{options.contig, Position(size + 2 - position - static_cast<int32_t>(ref.size()))},
                 test::other_strand(ref),
                 test::other_strand(alt)};
    }
    const CodingSequence sequence(options.contig, GetParam(), rows);
    std::string genome(gene.size(), kUnknownBase);
    sequence.reveal(Position(1), genome);
    genome.replace(variant.locus.position.zero_based(), ref.size(), variant.ref);
    const Edit edit(variant);
    const CodingChange change = classify(edit, find_spellings(edit, Position(1), genome), sequence);
    return change.effect == IndelEffect::in_frame ? change.protein_change
                                                  : std::string(description(change.effect));
  }
};

//                         M  K  S  Q  Q  Q  W  stop
const std::string kPlain = "ccATGAAGTCCCAGCAGCAGTGGTAAcc";

TEST_P(HandMadeGene, ARepeatLosesOrGainsItsLastCopy) {
  EXPECT_EQ(effect(kPlain, 11, "CCAG", "C"), "Q6del");
  EXPECT_EQ(effect(kPlain, 16, "AGCA", "A"), "Q6del");
  EXPECT_EQ(effect(kPlain, 11, "C", "CCAGCAG"), "Q5_Q6dup");
}

TEST_P(HandMadeGene, InsertionsAndSubstitutionsAreNamedByTheirResidues) {
  EXPECT_EQ(effect(kPlain, 8, "G", "GGAT"), "K2_S3insD");
  EXPECT_EQ(effect(kPlain, 6, "AAGT", "A"), "K2_S3delinsT");
  EXPECT_EQ(effect(kPlain, 6, "AA", "GC"), "K2A");
}

TEST_P(HandMadeGene, AChangeOfLengthIsAFrameshiftWhateverItsAnchor) {
  EXPECT_EQ(effect("ccATGCAAGTCTAAcc", 6, "CAAG", "CT"), "a frameshift");
}

TEST_P(HandMadeGene, TwoSubstitutionsAreTranslatedTogether) {
  EXPECT_EQ(effect(kPlain, 10, "CC", "AA"), "a new stop codon");
  EXPECT_EQ(effect(kPlain, 9, "TC", "AG"), "synonymous");
}

TEST_P(HandMadeGene, TheStartAndStopCodonsMustSurvive) {
  EXPECT_EQ(effect(kPlain, 2, "CATG", "C"), "a loss of the start codon");
  EXPECT_EQ(effect(kPlain, 23, "GTAA", "G"), "a loss of the stop codon");
  EXPECT_EQ(effect(kPlain, 25, "AACC", "A"), "a loss of the stop codon");
  EXPECT_EQ(effect(kPlain, 20, "GTGG", "G"), "W7del");
  EXPECT_EQ(effect(kPlain, 24, "T", "TAGT"), "synonymous");
}

TEST_P(HandMadeGene, AnInsertionThatCanLieBeforeTheStartOrAfterTheStopIsOutside) {
  EXPECT_EQ(effect(kPlain, 3, "A", "AA"), "not in the store's coding sequence");
  EXPECT_EQ(effect(kPlain, 25, "A", "AA"), "not in the store's coding sequence");
}

TEST_P(HandMadeGene, FortyEightBasesFitAndFiftyOneDoNot) {
  EXPECT_EQ(effect(kPlain, 8, "G", "G" + std::string(48, 'C')), "K2_S3ins" + std::string(16, 'P'));
  EXPECT_EQ(effect(kPlain, 8, "G", "G" + std::string(51, 'C')), "longer than 48 bases");
}

//                           M  K  A            Q  W  stop: the third base of A3 has no row
const std::string kSpliced = "ccATGAAGGCCgtaagtttcagCAGTGGTAAcc";

TEST_P(HandMadeGene, ADeletionSpelledOnTheAcceptorIsInFrameIfTheExonRepeatsIt) {
  EXPECT_EQ(effect(kSpliced, 19, "TCAG", "T"), "Q4del");
  EXPECT_EQ(effect(kSpliced, 22, "GCAG", "G"), "Q4del");
  EXPECT_EQ(effect(kSpliced, 18, "TTCA", "T"), "across a splice site");
  EXPECT_EQ(effect(kSpliced, 10, "CCGT", "C"), "across a splice site");
}

TEST_P(HandMadeGene, SpliceRowsSettleABaseThatHasNoRow) {
  EXPECT_EQ(effect(kSpliced, 7, "AGGCC", "AG"), "A3del");
  EXPECT_EQ(effect(kSpliced, 7, "AGGCC", "AG", {.splice_rows = false}),
            "at a base that the store cannot settle");
  EXPECT_EQ(effect(kSpliced, 5, "GAAG", "G", {.splice_rows = false}), "K2del");
}

TEST_P(HandMadeGene, AChangeSlidesAcrossAnIntronToItsLastPlaceInTheProtein) {
  EXPECT_EQ(effect("ccATGCAGCgtaagtttcagAGCAGTGGTAAcc", 5, "GCAG", "G"), "Q4del");
}

TEST_P(HandMadeGene, ACodonWithoutRowsIsNeverGuessed) {
  EXPECT_EQ(effect(kPlain, 11, "CCAG", "C", {.lost_codon = 6}), "at a base that the store cannot settle");
  EXPECT_EQ(effect(kPlain, 11, "CCA", "C", {.lost_codon = 6}), "a frameshift");
}

TEST_P(HandMadeGene, TheMitochondrionHasItsOwnStopCodons) {
  EXPECT_EQ(effect(kPlain, 11, "C", "CTGA", {.contig = Contig::mt}), "S3_Q4insW");
  EXPECT_EQ(effect(kPlain, 11, "C", "CAGA", {.contig = Contig::mt}), "a new stop codon");
}

INSTANTIATE_TEST_SUITE_P(BothStrands, HandMadeGene, testing::Values(Strand::forward, Strand::reverse));

}  // namespace
}  // namespace metarnn
