#include "core/labels/classification.h"

#include <gtest/gtest.h>

#include <vector>

namespace metarnn::test {
namespace {

void expect_all(Significance expected, const std::vector<const char*>& texts) {
  for (const char* text : texts) EXPECT_EQ(parse_classification(text).significance, expected) << text;
}

TEST(Classification, SecondaryTermsLeaveTheClassAlone) {
  expect_all(Significance::pathogenic,
             {"Pathogenic", "likely  pathogenic", "Pathogenic/Likely_pathogenic|risk_factor",
              "Pathogenic,_low_penetrance", "Pathogenic; drug response", "Pathogenic/Likely_risk_allele",
              "TP", "P/LP"});
  expect_all(Significance::benign,
             {"Benign/Likely_benign", "Likely_benign,_other", "BENIGN", "Affects|Benign", "TN"});
}

TEST(Classification, TheWordPathogenicInsideAnotherTermIsNoLabel) {
  expect_all(Significance::conflicting, {"Conflicting_interpretations_of_pathogenicity",
                                         "Conflicting classifications of pathogenicity|other"});
  expect_all(Significance::unknown_term, {"Non-pathogenic", "not_pathogenic", "Pathogenic|tentative"});
  EXPECT_EQ(parse_classification("Benign|Probably_not").unknown_term, "probably not");
}

TEST(Classification, TermsThatDisagreeConflict) {
  expect_all(Significance::conflicting, {"Pathogenic|Benign", "Likely_pathogenic/Uncertain_significance",
                                         "Benign, conflicting data from submitters"});
}

TEST(Classification, UncertainAndUnclassifiedVariantsAreNeitherClass) {
  expect_all(Significance::uncertain, {"Uncertain_significance", "Uncertain_risk_allele", "VUS-high"});
  expect_all(Significance::other,
             {"", "not_provided", "drug_response", "Likely_risk_allele", "low_penetrance"});
}

TEST(ReviewStatus, GivesClinVarsStars) {
  EXPECT_EQ(review_stars("practice_guideline"), 4);
  EXPECT_EQ(review_stars("reviewed by expert panel"), 3);
  EXPECT_EQ(review_stars("criteria_provided,_multiple_submitters,_no_conflicts"), 2);
  EXPECT_EQ(review_stars("criteria provided, single submitter"), 1);
  EXPECT_EQ(review_stars("no_assertion_criteria_provided"), 0);
  EXPECT_EQ(review_stars("criteria provided"), std::nullopt);
}

TEST(Dates, AreReadOnlyWhereDayAndMonthCannotBeConfused) {
  using namespace std::chrono_literals;
  for (const char* text : {"Dec 05, 2017", "2017-12-05", "2017/12/5"}) {
    EXPECT_TRUE(parse_date(text) == 2017y / 12 / 5) << text;
  }
  for (const char* text : {"05/12/2017", "17-12-05", "2017-02-30", "43074", ""}) {
    EXPECT_FALSE(parse_date(text)) << text;
  }
}

}  // namespace
}  // namespace metarnn::test
