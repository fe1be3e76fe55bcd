#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "core/genome/lift.h"
#include "core/genome/transcript.h"
#include "core/genome/variant.h"

namespace metarnn {
namespace {

Locus at(int contig, int32_t position) {
  return {contig_number(contig), Position(position)};
}

TEST(Contig, HasManySpellings) {
  for (const char* text : {"17", "chr17", "CHR17", "17.0", "NC_000017.11"})
    EXPECT_EQ(parse_contig(text), contig_number(17)) << text;
  for (const char* text : {"M", "MT", "chrM", "NC_012920.1"})
    EXPECT_EQ(parse_contig(text), Contig::mt) << text;
  for (const char* text : {"", "0", "23", "1.5", "chr1_KI270706v1_random", "NC_000025.1"})
    EXPECT_FALSE(parse_contig(text)) << text;
}

TEST(Region, IncludesBothEnds) {
  const Region region = parse_region("chr17:7,675,000-7,676,000").value();
  EXPECT_TRUE(region.contains(Position(7675000)) && region.contains(Position(7676000)));
  EXPECT_FALSE(region.contains(Position(7674999)) || region.contains(Position(7676001)));
  EXPECT_EQ(parse_region("X:5")->last, Position(5));
  EXPECT_EQ(parse_region("X:5-")->last, kLastPosition);
  for (const char* text : {"X:9-5", "X:0", "X:-5", "X:1-2-3", "TP53"})
    EXPECT_FALSE(parse_region(text)) << text;
}

TEST(Variant, LosesItsPaddingAndItsLetterCase) {
  EXPECT_EQ(parse_variant("chr17-100-acg-atg")->text(), "17:101:C:T");
  EXPECT_EQ(parse_variant("NC_000017.11:100:CTT>CT")->text(), "17:100:CT:C");
  for (const char* text : {"17:100:C:C", "17:100:C:N", "17:100:C", "17:x:C:T"})
    EXPECT_FALSE(parse_variant(text)) << text;
}

TEST(Codon, FollowsTheStandardCode) {
  // NCBI's translation table 1, in its order of T, C, A, G.
  const std::string table = "FFLLSSSSYYXXCCXWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG";
  for (size_t i = 0; i < table.size(); ++i) {
    const std::string codon{"TCAG"[i / 16], "TCAG"[i / 4 % 4], "TCAG"[i % 4]};
    EXPECT_EQ(Codon::parse(codon).residue(), table[i]) << codon;
  }
  EXPECT_EQ(Codon::parse("atg").with(1, Base::c).text(), "ACG");
  EXPECT_FALSE(Codon::parse("ANG").known());
}

TEST(Transcripts, RankByManeThenCanonicalThenApprisThenSupport) {
  const std::vector<TranscriptRank> ranks{transcript_rank("Select", ".", ".", "."),
                                          transcript_rank("Plus_Clinical", "YES", "principal1", "5"),
                                          transcript_rank("", "YES", "principal5", "1"),
                                          transcript_rank("", "YES", "alternative1", "1"),
                                          transcript_rank("", "YES", ".", "1"),
                                          transcript_rank("", "YES", ".", "NA"),
                                          transcript_rank("", ".", "principal1", "1")};
  for (size_t i = 1; i < ranks.size(); ++i) EXPECT_LT(ranks[i - 1], ranks[i]) << i;
}

TEST(Lift, LeadsBackThroughShiftsInversionsCopiesAndOtherChromosomes) {
  const std::map<Locus, std::optional<Locus>> rows{
      {at(1, 10), at(1, 110)}, {at(1, 20), at(1, 120)}, {at(1, 25), std::nullopt}, {at(1, 30), at(1, 130)},
      {at(1, 40), at(1, 900)}, {at(1, 41), at(1, 899)}, {at(1, 50), at(5, 7)},     {at(2, 70), at(1, 120)}};
  LiftBuilder builder;
  for (const auto& [locus, other] : rows) builder.add(locus, other);
  const Lift lift(builder.segments());
  for (const auto& [locus, other] : rows) {
    const auto lifted = lift.to_other(locus);
    EXPECT_EQ(lifted ? std::optional(lifted->locus) : std::nullopt, other) << locus.position.one_based();
  }

  const auto back = [&](Locus other) {
    std::vector<LiftedLocus> found;
    lift.from_other(other, found);
    std::vector<std::pair<Locus, Strand>> result;
    result.reserve(found.size());
    for (const LiftedLocus& place : found) result.emplace_back(place.locus, place.strand);
    return result;
  };
  using testing::Pair;
  EXPECT_THAT(back(at(1, 120)), testing::UnorderedElementsAre(Pair(at(1, 20), Strand::forward),
                                                              Pair(at(2, 70), Strand::forward)));
  EXPECT_THAT(back(at(1, 899)), testing::ElementsAre(Pair(at(1, 41), Strand::reverse)));
  EXPECT_THAT(back(at(5, 7)), testing::ElementsAre(Pair(at(1, 50), Strand::forward)));
  EXPECT_TRUE(back(at(1, 125)).empty());
}

}  // namespace
}  // namespace metarnn
