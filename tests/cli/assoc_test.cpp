#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/io/htslib.h"
#include "core/io/text_writer.h"
#include "tests/cli/assoc_table.h"

namespace metarnn::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kVcfTop =
    "##fileformat=VCFv4.2\n##contig=<ID=1>\n##contig=<ID=2>\n"
    "##FORMAT=<ID=GT,Number=1,Type=String,Description=\"\">\n"
    "##FORMAT=<ID=DS,Number=A,Type=Float,Description=\"\">\n";

std::string with_tabs(std::string text) {
  std::ranges::replace(text, ' ', '\t');
  return text;
}

void convert_to_bcf(const std::string& from, const std::string& to) {
  VcfRecordReader reader(from);
  const Htslib<htsFile> file(hts_open(to.c_str(), "wb"));
  ASSERT_EQ(bcf_hdr_write(file.get(), &reader.header()), 0);
  const Htslib<bcf1_t> record = new_record();
  while (reader.next(*record)) ASSERT_EQ(bcf_write(file.get(), &reader.header(), record.get()), 0);
}

// Three sibships of three. The trait's mean is 6, and its mean squares are 48 between sibships and 2 within.
class Assoc : public testing::Test {
 protected:
  std::string null_of(const std::vector<std::string>& more, const std::string& pheno = "pheno.tsv") const {
    std::vector<std::string> arguments{"--pheno", scratch_ / pheno, "-o", null_};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run_assoc("null --outcome y --family gaussian", arguments).out;
  }

  std::string vcf(const std::string& records, const std::string& samples = "a b c d e f g h i") const {
    return scratch_.write(
        "g.vcf", std::string(kVcfTop) +
                     with_tabs("#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT " + samples + '\n' + records));
  }

  Outcome test(std::string_view command, const std::string& genotypes,
               std::vector<std::string> more = {}) const {
    more.insert(more.end(), {"--null", null_, "--genotypes", genotypes});
    return run_assoc(command, more);
  }

  testing::AssertionResult refuses_null(std::vector<std::string> more,
                                        const std::vector<std::string>& phrases,
                                        const std::string& pheno = "pheno.tsv") const {
    more.insert(more.end(), {"--pheno", scratch_ / pheno, "-o", null_});
    return is_refused(assoc_arguments("null --outcome y", more), scratch_, phrases);
  }

  testing::AssertionResult refuses(std::string_view command, const std::string& genotypes,
                                   const std::vector<std::string>& phrases,
                                   std::vector<std::string> more = {}) const {
    more.insert(more.end(), {"--null", null_, "--genotypes", genotypes, "-o", scratch_ / "out.tsv"});
    return is_refused(assoc_arguments(command, more), scratch_, phrases);
  }

  Scratch scratch_;
  std::string pheno_ =
      scratch_.write("pheno.tsv", with_tabs("id y\na 1\nb 2\nc 3\nd 4\ne 6\nf 8\ng 9\nh 10\ni 11\n"));
  std::string null_ = scratch_ / "null.h5";
};

TEST_F(Assoc, ReadsOneMatrixAlikeInEveryKinshipFormat) {
  std::string square = "id";
  std::string pairs;
  std::string ids;
  std::string binary;
  std::string sparse;
  std::string gcta_text;
  std::string king = "FID1 ID1 FID2 ID2 N_SNP Kinship\n";
  const auto id = [](int i) { return static_cast<char>('i' - i); };  // not in the phenotypes' order
  for (int i = 0; i < 9; ++i) square += fmt::format(",{}", id(i));
  for (int i = 0; i < 9; ++i) {
    square += fmt::format("\n{}", id(i));
    ids += fmt::format("F\t{}\n", id(i));
    for (int j = 0; j < 9; ++j) {
      const float value = i / 3 == j / 3 ? 1 : 0;
      square += fmt::format(",{}", value);
      if (value > 0) pairs += fmt::format("{} {} 1\n", id(i), id(j));
      if (j > i) continue;
      binary.append(std::bit_cast<std::array<char, 4>>(value).data(), 4);
      gcta_text += fmt::format("{}\t{}\t500\t{}\n", i + 1, j + 1, value);
      if (value > 0) sparse += fmt::format("{}\t{}\t1\n", i, j);
      if (value > 0 && j < i) king += fmt::format("F {} F {} 500 1\n", id(i), id(j));
    }
  }
  std::string padded;
  for (const char c : square) padded += c == '\n' ? ",\n" : std::string(1, c);
  for (const char* name : {"bin.grm.id", "sp.grm.id", "gz.grm.id"}) scratch_.write(name, ids);
  write_text_file(scratch_ / "gz.grm.gz", gcta_text);
  const std::vector<std::vector<std::string>> forms{
      {"--kinship", scratch_.write("square.csv", square)},
      {"--kinship", scratch_.write("padded.csv", padded + ',')},
      {"--kinship", scratch_.write("pairs.txt", pairs)},
      {"--kinship", scratch_.write("king.kin0", king), "--kinship-diagonal", "1"},
      {"--kinship", scratch_.write("bin.grm.bin", binary)},
      {"--kinship", scratch_ / "bin"},
      {"--kinship", scratch_.write("sp.grm.sp", sparse)},
      {"--kinship", scratch_ / "gz.grm.gz"}};
  for (const auto& form : forms) {
    const auto estimates = parse_estimates(null_of(form));
    EXPECT_NEAR(estimates.at("theta_dispersion"), 2, 1e-5) << form[1];
    EXPECT_NEAR(estimates.at("theta_kinship"), 46 / 3.0, 1e-4) << form[1];
  }
  EXPECT_TRUE(
      refuses_null({"--family", "gaussian", "--kinship", scratch_ / "king.kin0"}, {"--kinship-diagonal"}));
}

TEST_F(Assoc, RefusesKinshipThatIsAsymmetricCutShortOrOfOtherPeople) {
  const auto refuses_matrix = [&](const char* text, const char* phrase) {
    return refuses_null({"--family", "gaussian", "--kinship", scratch_.write("k.txt", text)},
                        {"k.txt", phrase});
  };
  EXPECT_TRUE(refuses_matrix("id a b c\na 1 0.5 0\nb 0 1 0\nc 0 0 1\n", "not symmetric"));
  EXPECT_TRUE(refuses_matrix("id a b c\na 1 0 0\nb 0 1 0\n", "cut short"));
  EXPECT_TRUE(refuses_matrix("id a b c\na 1 NA 0\nb NA 1 0\nc 0 0 1\n", "line 2"));
  EXPECT_TRUE(refuses_matrix("x x 1\ny y 1\n", "none of the people"));
}

TEST_F(Assoc, MakesTermsOfCategoriesAndCountsIncompleteRows) {
  scratch_.write("p.csv",
                 "ID,y,site,batch\na,1,North,1\nb,3,north,1\nc,6,South,2\nd,8,South,2\ne,1,East,3\n"
                 "f,0,East,3\ng,NA,East,3\nh,2,,3\nTotal,21,East,18\n");
  const Outcome outcome =
      run_assoc("null --outcome y --family gaussian --covariates site --categorical batch",
                {"--pheno", scratch_ / "p.csv", "-o", null_});
  const auto estimates = parse_estimates(outcome.out);
  EXPECT_EQ(estimates.at("n"), 6);
  EXPECT_NEAR(estimates.at("beta_(Intercept)"), 0.5, 1e-8);
  EXPECT_NEAR(estimates.at("beta_siteNorth"), 1.5, 1e-8);
  EXPECT_NEAR(estimates.at("beta_siteSouth"), 6.5, 1e-8);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("1  rows left out: no value for 'y'"),
                                 HasSubstr("1  rows left out: no value for 'site'"),
                                 HasSubstr("term left out, 'batch2'")));
}

TEST_F(Assoc, RefusesPhenotypesThatWouldBeMisread) {
  EXPECT_TRUE(refuses_null({"--family", "binomial"}, {"line 3", "0 (control) or 1 (case)"}));
  scratch_.write("p.txt", "id y age\na 1 40\nb 2.5 4O\nc 1 52\n");
  EXPECT_TRUE(refuses_null({"--family", "gaussian", "--covariates", "age"},
                           {"line 3", "'4O'", "--categorical"}, "p.txt"));
  EXPECT_TRUE(refuses_null({"--family", "poisson"}, {"line 3", "a count"}, "p.txt"));
  scratch_.write("p.txt", "id y\na 1\nb 1\nc 1\n");
  EXPECT_TRUE(refuses_null({"--family", "binomial"}, {"constant"}, "p.txt"));
  scratch_.write("p.txt", "id y age change\na 1.5 40 -9\nb -9 -99 -8\nc -1 52 3\nd 2 50 1\n");
  EXPECT_TRUE(refuses_null({"--family", "gaussian"}, {"y has -9", "Write NA"}, "p.txt"));
  const std::vector<std::string> change{"--outcome", "change", "--pheno", scratch_ / "p.txt", "-o", null_};
  EXPECT_TRUE(is_refused(assoc_arguments("null --family gaussian --covariates age", change), scratch_,
                         {"age has -99"}));
  EXPECT_THAT(run_assoc("null --family gaussian", change).out, HasSubstr("(Intercept)\t-3.25"));
}

// With no kinship, the trait's variance is 13.5, SCORE is the sum of dosage x (y - 6) / 13.5, and VAR is the
// dosages' sum of squares about their mean, over 13.5.
TEST_F(Assoc, ScoresCallsDosagesAndEachAltAlikeFromVcfBcfAndAPipe) {
  null_of({});
  const std::string text =
      vcf("1 10 rare A C . . . GT 0/0 0/0 0/0 0/0 0/0 0/0 0/0 0|0 0/1 1/1\n"
          "1 20 major A C . . . GT 0/1 1/1 1/1 1/1 1/1 1/1 1/1 1/1 1/1 0/0\n"
          "1 30 two A C,G . . . GT 1/2 0/0 0/0 0/0 ./. 0/0 0/0 0/0 2 0/0\n"
          "1 40 none A C . . . GT 0/0 0/0 0/0 0/0 0/0 0/0 0/0 0/0 0/0 0/1\n"
          "1 50 imputed A C . . . GT:DS 0/0:0.25 0/0:0 0/0:0 0/0:0 0/0:0 0/0:0 0/0:0 0/0:0 0/1:0.75 0/0:.\n",
          "a b c d e f g h i stranger");
  const Outcome outcome = test("score", text);
  const Columns table = parse_columns(outcome.out);
  EXPECT_THAT(table.at("SNP"), ElementsAre("rare", "major", "two", "two", "imputed"));
  EXPECT_THAT(table.at("N"), ElementsAre("9", "9", "8", "8", "9"));
  const std::vector<double> frequencies{1 / 18.0, 17 / 18.0, 1 / 16.0, 3 / 16.0, 1 / 18.0};
  const std::vector<double> scores{5, 5, -5, 5, 2.5};
  const std::vector<double> variances{8 / 9.0, 8 / 9.0, 7 / 8.0, 5 - 9 / 8.0, 0.625 - 1 / 9.0};
  for (size_t i = 0; i < scores.size(); ++i) {
    EXPECT_NEAR(std::stod(table.at("AF")[i]), frequencies[i], 1e-8);
    EXPECT_NEAR(std::stod(table.at("SCORE")[i]), scores[i] / 13.5, 1e-6);
    EXPECT_NEAR(std::stod(table.at("VAR")[i]), variances[i] / 13.5, 1e-6);
  }
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("1  samples left out"), HasSubstr("1  variants left out: monomorphic")));
  EXPECT_NEAR(std::stod(parse_columns(test("score --field GT", text).out).at("SCORE").back()), 5 / 13.5,
              1e-6);

  convert_to_bcf(text, scratch_ / "g.bcf");
  EXPECT_EQ(test("score", scratch_ / "g.bcf").out, outcome.out);
  EXPECT_EQ(run_metarnn({"assoc", "score", "--null", null_, "--genotypes", "-"}, text).out, outcome.out);
}

TEST_F(Assoc, DosagesMeanWhatCallsDoForHaploidsAndWhereTheyAreLeftOut) {
  null_of({});
  const std::string text =
      vcf("1 10 haploid A C . . . GT:DS 1:1 0:0 0/1:1 0/0:0 0/0:0 0:0 0:0 0:0 0:0\n"
          "1 20 sparse A C . . . GT:DS 1/1 0/0:. 0/1:1 0/0 0/0 0/0 0/0 0/0 0/0\n");
  convert_to_bcf(text, scratch_ / "g.bcf");
  for (const std::string& file : {text, std::string(scratch_ / "g.bcf")}) {
    const Columns table = parse_columns(test("score", file).out);
    EXPECT_THAT(table.at("N"), ElementsAre("9", "9"));
    for (const std::string& score : table.at("SCORE")) EXPECT_NEAR(std::stod(score), -13 / 13.5, 1e-6);
  }
  EXPECT_TRUE(refuses("score", vcf("1 10 x A C . . . GT:DS 1:2 0 0 0 0 0 0 0 0\n"), {"haploid"}));
}

// The counts' variance is 150 times their mean. A Poisson's alone would give this variant a p-value under
// 1e-50.
TEST_F(Assoc, OverdispersedCountsMakeNoFalseHit) {
  scratch_.write("p.txt", "id y\na 10\nb 300\nc 25\nd 400\ne 60\nf 5\ng 150\nh 30\ni 90\n");
  EXPECT_THAT(
      run_assoc("null --outcome y --family poisson", {"--pheno", scratch_ / "p.txt", "-o", null_}).out,
      HasSubstr("theta_individual"));
  const Columns table =
      parse_columns(test("score", vcf("1 10 x A C . . . GT 0/1 0/1 0/0 0/1 0/0 0/0 0/1 0/0 0/0\n")).out);
  EXPECT_GT(std::stod(table.at("PVAL")[0]), 0.05);
}

TEST_F(Assoc, RefitsTheModelWithoutPeopleWhoWereNotGenotyped) {
  const std::string genotypes = vcf("1 10 v A C . . . GT 0/1 0/0 0/0 0/0 0/0\n", "i h g b a");
  null_of({});
  const Outcome outcome = test("score", genotypes);
  EXPECT_THAT(outcome.err, HasSubstr("4  people left out: not genotyped"));
  // 11, 10, 9, 2 and 1 have mean 6.6 and variance 22.3.
  EXPECT_NEAR(std::stod(parse_columns(outcome.out).at("SCORE")[0]), 4.4 / 22.3, 1e-6);
}

TEST_F(Assoc, RefusesBrokenGenotypesByLine) {
  null_of({});
  const auto refuses_record = [&](const std::string& calls, const char* phrase) {
    return refuses("score", vcf("1 10 v A C . . . " + calls + '\n'), {"line 7", phrase});
  };
  EXPECT_TRUE(refuses_record("GT 0/0 0/0 0/0 0/0", "4 samples"));
  EXPECT_TRUE(refuses_record("GT 0/0 0/0 0/0 0/0 0/0 0/0 0/0 0/0 0/", "not a genotype"));
  EXPECT_TRUE(refuses_record("GT 0/2 0/0 0/0 0/0 0/0 0/0 0/0 0/0 0/0", "allele 2"));
  EXPECT_TRUE(refuses_record("DS 3 0 0 0 0 0 0 0 0", "from 0 to 2"));
  EXPECT_TRUE(refuses_record("DP 3 0 0 0 0 0 0 0 0", "no GT or DS"));
  EXPECT_TRUE(refuses("score", vcf("", "x y z"), {"none of the people", "'x'", "'a'"}));
  EXPECT_TRUE(refuses("score", vcf("", "a b c d e f g h i a"), {"two samples"}));
}

TEST_F(Assoc, WaldGivesTheRegressionSlopeAndRefusesAnAbsentVariant) {
  null_of({});
  const std::string genotypes =
      vcf("1 10 rs1 A C . . . GT 1/1 1/1 1/1 1/1 1/1 1/1 0/1 0/1 0/1\n"
          "1 20 . A G . . . GT 0/0 0/0 0/0 0/0 0/0 0/0 0/0 0/0 0/0\n");
  const Columns table = parse_columns(test("wald --variants rs1,chr1:20:A:G", genotypes).out);
  EXPECT_NEAR(std::stod(table.at("BETA")[0]), -6, 1e-7);
  EXPECT_NEAR(std::stod(table.at("SE")[0]), std::sqrt(36 / 7.0 / 2), 1e-5);
  EXPECT_THAT(table.at("converged"), ElementsAre("TRUE", "FALSE"));
  EXPECT_TRUE(refuses("wald --variants rs1,rs2", genotypes, {"no variant 'rs2'"}));
}

TEST_F(Assoc, SetsCountTheMinorAlleleAndReportRowsThatDoNotMatch) {
  null_of({});
  const std::string genotypes =
      vcf("1 10 . AT CT . . . GT 0/0 0/0 0/0 0/0 0/0 0/0 0/0 0/0 0/1\n"
          "1 20 . A C . . . GT 1/1 1/1 1/1 1/1 1/1 1/1 1/1 0/1 1/1\n"
          "2 30 . A C . . . GT 0/1 0/0 0/0 0/0 0/0 0/0 0/0 0/0 0/0\n");
  const std::string groups = scratch_.write("groups.txt",
                                            "gene chr pos ref alt weight\nEMPTY 2 30 C A 1\nG chr1 10 A C "
                                            "2\nG 1 20 a c 1\nG 1 20 A C 9\nG 1 99 A C 1\n");
  const Outcome outcome = test("sets --max-maf 0.5 --beta 1,1", genotypes, {"--groups", groups});
  const Columns table = parse_columns(outcome.out);
  EXPECT_THAT(table.at("n.variants"), ElementsAre("0", "2"));
  EXPECT_EQ(table.at("E.pval")[0], "NA");
  EXPECT_NEAR(std::stod(table.at("B.score")[1]), (2 * 5 + 4) / 13.5, 1e-6);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("1  group rows left out: not in the genotype file"),
                                 HasSubstr("1  group rows left out: REF and ALT are swapped"),
                                 HasSubstr("1  group rows left out: repeated")));
  const Outcome of_alt = test("sets --gmmat --beta 1,1 --tests B", genotypes, {"--groups", groups});
  EXPECT_NEAR(std::stod(parse_columns(of_alt.out).at("B.score")[1]), (2 * 5 - 4) / 13.5, 1e-6);
  EXPECT_FALSE(parse_columns(of_alt.out).contains("S.pval"));
  EXPECT_THAT(test("sets", genotypes, {"--groups", groups}).err,
              HasSubstr("2  variants left out: above --max-maf"));
  EXPECT_TRUE(refuses("sets", genotypes, {"none of the groups' variants"},
                      {"--groups", scratch_.write("other.txt", "G 5 10 A C 1\n")}));
}

TEST_F(Assoc, GroupsWeighAllelesByScoreInEachGeneTheyAlter) {
  std::string text = "##fileformat=VCFv4.2\n##INFO=<ID=METARNN,Number=A,Type=Float,Description=\"\">\n";
  for (const char* field : {"GENE", "BY_GENE", "NOTE"}) {
    text += fmt::format("##INFO=<ID=METARNN_{},Number=A,Type=String,Description=\"\">\n", field);
  }
  const std::string annotated = scratch_.write(
      "a.vcf",
      text + with_tabs("#CHROM POS ID REF ALT QUAL FILTER INFO\n"
                       "1 10 . A C,G . . METARNN=.,0.7;METARNN_GENE=.,X%3B1;METARNN_NOTE=synonymous,.\n"
                       "1 20 . ACTG A . . METARNN=0.9;METARNN_GENE=Y;METARNN_BY_GENE=Y|0.9&X%3B1|0.2\n"
                       "1 30 . AC A . . METARNN_BY_GENE=Y|frameshift;METARNN_NOTE=frameshift\n"));
  EXPECT_EQ(run_assoc("groups", {annotated}).out,
            with_tabs("X;1 1 10 A G 0.7\nX;1 1 20 ACTG A 0.2\nY 1 20 ACTG A 0.9\nY 1 30 AC A 1\n"));
  EXPECT_EQ(run_assoc("groups --min-score 0.7 --lof 0", {annotated}).out,
            with_tabs("X;1 1 10 A G 0.7\nY 1 20 ACTG A 0.9\n"));
  EXPECT_TRUE(is_refused({"assoc", "groups", vcf("")}, scratch_, {"no INFO field METARNN"}));
}

TEST_F(Assoc, ReportGivesTheInflationFactorAndKeepsNamesAsText) {
  // The median p-value is that of a chi-square of 1, and the null median is 0.45494.
  const std::string results = scratch_.write(
      "r.tsv",
      with_tabs("SNP CHR POS PVAL\n<b>rs1</b> 1 5 1e-30\nrs2 2 9 0.31731051\nrs3 X 7 0.9\nrs4 X 8 NA\n"));
  EXPECT_THAT(run_assoc("report", {results, "-o", scratch_ / "r.html"}).err, HasSubstr("PVAL: 2.198"));
  EXPECT_THAT(read_text(scratch_ / "r.html"), AllOf(HasSubstr("Manhattan"), HasSubstr("2.198"),
                                                    HasSubstr(";rs1"), testing::Not(HasSubstr("<b>rs1"))));
  EXPECT_TRUE(is_refused(assoc_arguments("report", {results, results, "-o", scratch_ / "r.html"}), scratch_,
                         {"each trait"}));
}

TEST_F(Assoc, FindsASimulatedCausalGeneFromVcfOrBedOnAnyNumberOfThreads) {
  std::vector<std::string> simulate{"simulate",
                                    "--variants",
                                    "20000",
                                    "--people",
                                    "1501",
                                    "--causal-genes",
                                    "1",
                                    "--variants-per-codon",
                                    "0.3",
                                    "--effect",
                                    "2",
                                    "--cases",
                                    "0.1",
                                    "-o",
                                    scratch_.path().string()};
  run_ok(simulate);
  simulate.emplace_back("--plink");
  run_ok(simulate);
  run_assoc("null --outcome disease --covariates age,sex --family binomial",
            {"--pheno", pheno_, "--kinship", scratch_ / "kinship.tsv", "-o", null_});
  const std::string text = scratch_ / "cohort.vcf.gz";
  const std::string bed = scratch_ / "cohort.bed";
  const Outcome scores = test("score --threads 1", text);
  EXPECT_EQ(test("score --threads 3", text).out, scores.out);
  const Columns variants = parse_columns(scores.out);
  EXPECT_EQ(parse_columns(test("score", bed).out).at("PVAL"), variants.at("PVAL"));
  EXPECT_NE(variants.at("PVAL"), variants.at("PVAL_NORMAL"));

  // The genes are few and far apart, so a megabase stands for each.
  std::string rows;
  for (size_t i = 0; i < variants.at("POS").size(); ++i) {
    rows += fmt::format("{0}_{1} {0} {2} {3} {4} 1\n", variants.at("CHR")[i],
                        std::stoi(variants.at("POS")[i]) / 1'000'000, variants.at("POS")[i],
                        variants.at("REF")[i], variants.at("ALT")[i]);
  }
  const std::vector<std::string> groups{"--groups", scratch_.write("groups.txt", rows)};
  const Outcome sets = test("sets --threads 1", text, groups);
  EXPECT_EQ(test("sets --threads 3", bed, groups).out, sets.out);
  const Columns genes = parse_columns(sets.out);
  EXPECT_EQ(
      std::ranges::count_if(genes.at("E.pval"), [](const std::string& p) { return std::stod(p) < 1e-5; }), 1);

  const std::string bytes = read_bytes(bed);
  scratch_.write("cohort.bed", bytes.substr(0, bytes.size() - 1));
  EXPECT_TRUE(refuses("score", bed, {"cohort.bed", "does not fit"}));
  EXPECT_TRUE(
      is_refused({"assoc", "score", "--null", null_, "--genotypes", bed, "-o", scratch_ / "cohort.bim"},
                 scratch_, {"also an input"}));
}

}  // namespace
}  // namespace metarnn::test
