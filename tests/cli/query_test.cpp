#include "tests/cli/small_table.h"
#include "tests/support/program.h"

namespace metarnn::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// Without the line of titles.
std::string query(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"query", "--table", small_table()});
  const std::string text = run_ok(arguments).out;
  return text.substr(text.find('\n') + 1);
}

TEST(Query, AVariantGivesItsLineUnderEachRule) {
  const std::string forward = "1\t1121\tC\tT\tA\tV\tFWD\tT_FWD\t0.70000\n";
  const std::string over = "1\t1121\tC\tT\tP\tS\tOVER\tT_OVER\t0.80000\n";
  EXPECT_EQ(query({"chr1:1121:c:t"}), over);
  EXPECT_EQ(query({"1-1121-C-T", "--transcripts", "canonical"}), forward);
  EXPECT_EQ(query({"1:1121:CC:TC", "--transcripts", "all"}), forward + over);
}

TEST(Query, AnUnscoredVariantGivesItsReason) {
  const Outcome outcome =
      run_ok({"query", "--table", small_table(), "1:1006:T:C", "1:1004:A:C", "1:1007:AA:A", "9"});
  EXPECT_EQ(outcome.out, "#chr\tpos\tref\talt\taaref\taaalt\tgene\ttranscript\tscore\n");
  EXPECT_EQ(
      outcome.err,
      "'1:1006:T:C' has no score on GRCh38: synonymous\n'1:1004:A:C' has no score on GRCh38: ref_mismatch\n"
      "'1:1007:AA:A' has no score on GRCh38: frameshift\n'9' has no score on GRCh38: no scored alleles\n" +
          small_table() +
          " has no rows on chromosomes 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, "
          "X, Y; variants there count as not_coding\n");
}

TEST(Query, ARegionGivesEveryScoredAlleleInIt) {
  EXPECT_EQ(query({"1:1,012-1,012"}),
            "1\t1012\tG\tC\tW\tC\tFWD\tT_FWD\t0.30000\n1\t1012\tG\tT\tW\tC\tFWD\tT_FWD\t0.70000\n");
}

TEST(Query, AGeneGivesOnlyItsOwnScores) {
  const std::string lines = query({"fwd"});
  EXPECT_THAT(lines, HasSubstr("1\t1121\tC\tT\tA\tV\tFWD\tT_FWD\t0.70000\n"));
  EXPECT_THAT(lines, Not(HasSubstr("OVER")));
  EXPECT_EQ(query({"T_FWD"}), lines);
  EXPECT_TRUE(is_refused({"query", "--table", small_table(), "OVEN"}, Scratch(), {"no gene", "'OVER'"}));
}

TEST(Query, AnswersAreOnTheAssemblyAsked) {
  EXPECT_EQ(query({"--assembly", "hg19", "1:1504:G:A"}), "1\t1504\tG\tA\tA\tT\tFWD\tT_FWD\t0.20000\n");
  EXPECT_THAT(query({"--assembly", "hg19", "REV"}), HasSubstr("3\t7004\tG\tA\tA\tT\tREV\tT_REV\t0.70000\n"));
}

}  // namespace
}  // namespace metarnn::test
