#include "eval/evaluation.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "eval/seen.h"

namespace metarnn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Variant snv(int32_t position, const std::string& alt = "C") {
  return {{Contig::x, Position(position)}, "A", alt};
}

// The model orders gene A rightly and gene B wrongly, with all of B above A. The column, on which low is
// damaging, is perfect but has no value for the last case.
Cases two_genes() {
  const auto one = [](bool pathogenic, std::string gene, double frequency, double score, double column) {
    return Case{snv(1), VariantKind::snv, pathogenic, std::move(gene), ".", frequency, score, {column}};
  };
  return {{{.name = "SIFT", .low_is_damaging = true}},
          {one(true, "A", 0, 0.3, 0.01), one(false, "A", 0, 0.2, 0.9), one(false, "A", 0.02, 0.1, 0.8),
           one(true, "B", 0, 0.8, 0.02), one(false, "B", 5e-5, 0.9, kUndefined)}};
}

TEST(Evaluation, JudgesAColumnAndTheModelOnTheSameVariants) {
  const Stratum overall = evaluate(two_genes()).overall;
  EXPECT_NEAR(overall.model.auc.value, 4.0 / 6, 1e-12);
  EXPECT_EQ(overall.model.sensitivity, 0.5);
  const Comparison& sift = overall.comparisons.at(0);
  EXPECT_EQ(sift.counts.total(), 4);
  EXPECT_EQ(sift.performance.auc.value, 1);
  EXPECT_EQ(sift.model.auc.value, 1);
  EXPECT_TRUE(std::isnan(sift.performance.log_loss));
}

TEST(Evaluation, SplitsByFrequencyAndByGene) {
  const Evaluation evaluation = evaluate(two_genes());
  std::vector<std::pair<std::string, size_t>> bands;
  bands.reserve(evaluation.by_frequency.size());
  for (const Stratum& band : evaluation.by_frequency) bands.emplace_back(band.name, band.counts.total());
  EXPECT_THAT(bands, ElementsAre(testing::Pair("absent", 3), testing::Pair("below 0.01%", 1),
                                 testing::Pair("1% or more", 1)));
  ASSERT_EQ(evaluation.by_gene.size(), 2);
  EXPECT_EQ(evaluation.by_gene[0].model.auc.value, 1);
  EXPECT_EQ(evaluation.by_gene[1].model.auc.value, 0);
  EXPECT_NEAR(evaluation.within_genes.model.auc.value, (2.0 / 3) / (2.0 / 3 + 1.0 / 2), 1e-12);
  EXPECT_TRUE(evaluation.by_kind.empty());
}

TEST(Evaluation, ClaimsNoCertaintyFromFewVariantsOrFromPerfectSeparation) {
  const auto overall = [](size_t each, double overlap) {
    Cases cases{{{.name = "flat"}}};
    for (size_t i = 0; i < each; ++i) {
      const double step = 0.01 * static_cast<double>(i);
      cases.cases.push_back({snv(1), VariantKind::snv, false, ".", ".", 0, 0.4 + overlap + step, {0.5}});
      cases.cases.push_back({snv(1), VariantKind::snv, true, ".", ".", 0, 0.6 + step, {0.5}});
    }
    return evaluate(cases).overall;
  };
  EXPECT_TRUE(std::isnan(overall(4, 0.185).model.auc.low));
  EXPECT_TRUE(std::isnan(overall(4, 0.185).comparisons[0].test.p));
  EXPECT_LT(overall(5, 0.185).model.auc.low, 0.9);
  EXPECT_LT(overall(5, 0.185).comparisons[0].test.p, 1);
  EXPECT_EQ(overall(10, 0).model.auc.value, 1);
  EXPECT_TRUE(std::isnan(overall(10, 0).model.auc.low));
}

TEST(Evaluation, PoolsKindsBesideEachOnesOwn) {
  Cases cases = two_genes();
  cases.cases[3].kind = cases.cases[4].kind = VariantKind::indel;
  const Evaluation evaluation = evaluate(cases);
  ASSERT_EQ(evaluation.by_kind.size(), 2);
  EXPECT_EQ(evaluation.by_kind[0].model.auc.value, 1);
  EXPECT_EQ(evaluation.by_kind[1].model.auc.value, 0);
  Report report("");
  add_evaluation(report, evaluation);
  EXPECT_THAT(report.html(), HasSubstr("Pooled AUC<b>0.667"));
  EXPECT_THAT(report.html(), HasSubstr("</i>indel</span>"));  // the second reliability curve
}

TEST(Evaluation, WritesAnUndefinedMetricAsNullAndAnyGeneNameAsText) {
  Cases cases = two_genes();
  cases.cases[3].gene = cases.cases[4].gene = "=B\"\xe9";
  const std::string json = metrics_json(evaluate(cases));
  EXPECT_THAT(json, HasSubstr("\"log_loss\": null"));
  EXPECT_THAT(json, HasSubstr("\"=B\\\"\uFFFD\""));
  EXPECT_THAT(cases_text(cases), testing::Not(HasSubstr("\t=B")));
}

TEST(ChooseWindows, FollowsTheTranscriptRule) {
  const Dataset dataset{.labels = {0, 0, 0, 0, 0}, .variants = {snv(1), snv(1), snv(1), snv(1), snv(2)}};
  const std::vector<Code> codes{kMissingCode, 5, 9, 9, kMissingCode};
  EXPECT_THAT(choose_windows(dataset, codes, {}, TranscriptRule::max), ElementsAre(2, 4));
  EXPECT_THAT(choose_windows(dataset, codes, {.low_is_damaging = true}, TranscriptRule::max),
              ElementsAre(1, 4));
  EXPECT_THAT(choose_windows(dataset, codes, {}, TranscriptRule::canonical), ElementsAre(1, 4));
  EXPECT_THAT(choose_windows(dataset, codes, {}, TranscriptRule::all), ElementsAre(0, 1, 2, 3, 4));
}

TEST(Seen, FindsAModelsVariantsAndCodonsFromTheOtherAssembly) {
  const Model model{
      .assembly = Assembly::grch37, .variants = {snv(1010)}, .codons = {{Contig::x, Position(1011)}}};
  const Lift lift({{Position(1), Position(100), Position(1001), Contig::x, Contig::x}});
  const Seen seen(model, Assembly::grch38, lift);
  EXPECT_TRUE(seen.has_variant(snv(10)));
  EXPECT_FALSE(seen.has_variant(snv(10, "G")));
  EXPECT_FALSE(seen.has_variant(snv(1010)));
  EXPECT_TRUE(seen.shares_codon(snv(12), {Contig::x, Position(11)}));
  EXPECT_FALSE(seen.shares_codon(snv(13), {Contig::x, Position(14)}));
  const Lift none;
  EXPECT_FALSE(Seen(model, Assembly::grch38, none).can_tell());
  EXPECT_TRUE(Seen(model, Assembly::grch37, none).can_tell());
}

}  // namespace
}  // namespace metarnn
