// Every result of GMMAT 1.4.2 in the reference data.
#include <cmath>

#include "assoc/score_model.h"
#include "core/io/null_model_file.h"
#include "tests/cli/assoc_table.h"

namespace metarnn::test {
namespace {

std::string gmmat(const std::string& name) {
  return reference_file("gmmat/" + name);
}

double tolerance(const std::string& column) {
  if (column == "PVAL" || column == "B.pval") return 1e-3;
  return column.ends_with(".pval") || column == "O.minp" ? 1e-2 : 1e-4;
}

void expect_table(const Outcome& outcome, const std::string& reference) {
  const Columns found = parse_columns(outcome.out);
  const std::string text = read_text(gmmat(reference));
  EXPECT_THAT(outcome.out, testing::StartsWith(text.substr(0, text.find('\n'))));
  for (const auto& [column, cells] : parse_columns(text)) {
    ASSERT_EQ(found.at(column).size(), cells.size()) << reference;
    for (size_t i = 0; i < cells.size(); ++i) {
      SCOPED_TRACE(testing::Message() << reference << ", " << column << ", row " << i + 1);
      if (const auto expected = parse_number(cells[i])) {
        EXPECT_NEAR(std::stod(found.at(column)[i]), *expected, tolerance(column) * std::abs(*expected));
      } else {
        EXPECT_EQ(found.at(column)[i], cells[i]);
      }
    }
  }
}

class Gmmat : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_REFERENCE_DATA();
    estimates_ = parse_estimates(
        run_assoc("null --id id --covariates age,sex",
                  {"--outcome", GetParam() == "binomial" ? "disease" : "trait", "--family", GetParam(),
                   "--pheno", gmmat("pheno.tsv"), "--kinship", gmmat("grm.tsv.gz"), "-o", null_})
            .out);
  }

  Outcome run(std::string_view command, std::vector<std::string> more = {},
              const char* genotypes = "geno.vcf.gz") const {
    more.insert(more.end(), {"--null", null_, "--genotypes", gmmat(genotypes)});
    return run_assoc(command, more);
  }

  Scratch scratch_;
  std::string null_ = scratch_ / "null.h5";
  std::map<std::string, double> estimates_;
};

TEST_P(Gmmat, HasTheSameNullModel) {
  const Columns models = parse_columns(read_text(gmmat("null_models.tsv")));
  for (size_t i = 0; i < models.at("term").size(); ++i) {
    const std::string& term = models.at("term")[i];
    if (models.at("model")[i] != GetParam() || term == "converged") continue;
    EXPECT_NEAR(estimates_.at(term) / std::stod(models.at("value")[i]), 1, 1e-4) << term;
  }

  const FittedCohort null = read_null_model(null_);
  const assoc::ScoreModel model(null, false);
  const Columns people = parse_columns(read_text(gmmat("null_" + GetParam() + "_samples.tsv")));
  ASSERT_EQ(null.cohort.ids, people.at("id"));
  for (uint32_t i = 0; i < null.cohort.ids.size(); ++i) {
    const auto expect = [&](const char* column, double value) {
      const double expected = std::stod(people.at(column)[i]);
      EXPECT_NEAR(value, expected, 1e-4 * std::abs(expected) + 1e-6) << column << ' ' << i;
    };
    const assoc::SparseVector alone{{i, 1}};
    expect("linear_predictor", null.fit.linear_predictor[i]);
    expect("fitted", assoc::response(null.cohort.observations.family, 0, null.fit.linear_predictor[i]).mean);
    expect("scaled_residual", model.score(alone));
    expect("P_diagonal", model.covariance({&alone, 1})(0, 0));
  }
}

TEST_P(Gmmat, HasTheSameScoreAndWaldTests) {
  const Outcome scores = run("score");
  expect_table(scores, "score_" + GetParam() + ".tsv");
  EXPECT_EQ(parse_columns(scores.out).at("PVAL"), parse_columns(scores.out).at("PVAL_NORMAL"));
  expect_table(run("score", {}, "geno.bed"), "score_" + GetParam() + "_bed.tsv");
  expect_table(run("wald --variants SNP1,SNP2,SNP3,SNP4,SNP5,SNP10,SNP25,SNP50,SNP75,SNP100"),
               "wald_" + GetParam() + ".tsv");
}

TEST_P(Gmmat, HasTheSameSetTests) {
  const auto expect = [&](std::string_view command, const std::string& groups, const std::string& suffix) {
    expect_table(run(command, {"--groups", gmmat("groups_" + groups + ".tsv")}),
                 "smmat_" + GetParam() + '_' + groups + suffix + ".tsv");
  };
  for (const char* groups : {"shipped", "unit", "prob"}) expect("sets --gmmat", groups, "");
  expect("sets --gmmat --beta 1,1", "prob", "_flatmaf");
  expect("sets --max-maf 0.05", "unit", "_minor_maf05");
}

INSTANTIATE_TEST_SUITE_P(Families, Gmmat, testing::Values("binomial", "gaussian"),
                         [](const auto& test) { return test.param; });

TEST(GmmatRepeated, HasTheSameModelAndScores) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const Scratch scratch;
  const auto estimates = parse_estimates(
      run_assoc("null --outcome y.repeated --covariates sex --family gaussian",
                {"--pheno", gmmat("pheno2.tsv"), "--kinship", gmmat("grm.tsv.gz"), "-o", scratch / "null.h5"})
          .out);
  for (const auto& [term, value] : parse_estimates(read_text(gmmat("null_repeated.tsv")))) {
    EXPECT_NEAR(estimates.at(term) / value, 1, 1e-4) << term;
  }
  expect_table(run_assoc("score", {"--null", scratch / "null.h5", "--genotypes", gmmat("geno.vcf.gz")}),
               "score_repeated.tsv");
}

}  // namespace
}  // namespace metarnn::test
