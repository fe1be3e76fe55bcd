#include "core/io/bgzf.h"
#include "core/io/store.h"
#include "core/text.h"
#include "tests/support/program.h"

namespace metarnn::test {
namespace {

using testing::HasSubstr;

const std::string kHeader =
    "#chr\tpos(1-based)\tref\talt\taaref\taaalt\thg19_chr\thg19_pos(1-based)\taapos\tgenename\t"
    "Ensembl_transcriptid\tVEP_canonical\tcds_strand\trefcodon\tcodonpos\tSIFT\tAF\tREVEL\n";
const std::vector<std::string> kRows{
    "2\t100\tA\tC\tM\tL\t2\t1100\t1;1\tG;G\tT1;T2\t.;YES\t+;+\tATG;ATG\t1;1\t0.4;0.1;.;\t.\t0.2;0.6\n",
    "2\t100\tA\tG\tM\tV\t2\t1100\t1;1\tG;G\tT1;T2\t.;YES\t+;+\tATG;ATG\t1;1\t-\t0.01\t0.7\n",
    "2\t101\tT\tA\tM\tK\t.\t.\t1;1\tG;G\tT1;T2\t.;YES\t+;+\tATG;ATG\t2;2\t0.5\t1e-5\t0.3;.\n",
    "2\t103\tG\tA\t.\t.\t2\t1103\t-1\tG\tT1\t.\t+\t.\t.\t.\t.\t0.9\n",
    "M\t3307\tA\tC\tM\tL\tM\t3308\t1\tND1\tT3\tYES\t+\tATA\t1\t1\t.\t0\n"};

class Ingest : public testing::Test {
 protected:
  std::vector<std::string> command(const std::vector<std::string>& inputs) const {
    std::vector<std::string> arguments{"ingest", "--features", features_, "-o", store_};
    arguments.insert(arguments.end(), inputs.begin(), inputs.end());
    return arguments;
  }

  std::string checksum_of(const std::vector<std::string>& inputs) const {
    run_ok(command(inputs));
    return Store(store_).checksum();
  }

  std::string scores(const std::string& column, const std::string& rule) const {
    const std::string text =
        run_ok({"score", "--store", store_, "--column", column, "--transcripts", rule}).out;
    return text.substr(text.find('\n') + 1);
  }

  // The clean file with the first `from` replaced.
  testing::AssertionResult refuses(const std::string& from, const std::string& to,
                                   const std::vector<std::string>& phrases) const {
    std::string text = clean_;
    text.replace(text.find(from), from.size(), to);
    return is_refused(command({folder_.write("bad.tsv", text)}), folder_, phrases);
  }

  Scratch folder_;
  std::string clean_ = kHeader + join(kRows, "");
  std::string store_ = folder_ / "store.h5";
  std::string features_ = folder_.write("features.yaml",
                                        "features:\n"
                                        "  - {name: SIFT, range: [0, 1], damaging: low}\n"
                                        "  - {name: AF, frequency: true}\n"
                                        "comparisons:\n"
                                        "  - {name: REVEL, range: [0, 1], damaging: high}\n"
                                        "  - {name: NotInThisRelease, range: [0, 1], damaging: high}\n");
};

TEST_F(Ingest, TakesTheMostDamagingEntryAndKeepsComparisonsByTranscript) {
  run_ok(command({folder_.write("in.tsv", clean_)}));
  EXPECT_EQ(scores("SIFT", "max"),
            "2\t100\tA\tC\tM\tL\tG\t.\t0.09999\n"
            "2\t101\tT\tA\tM\tK\tG\t.\t0.50000\n"
            "MT\t3307\tA\tC\tM\tL\tND1\t.\t1.00000\n");
  EXPECT_THAT(scores("REVEL", "all"), testing::StartsWith("2\t100\tA\tC\tM\tL\tG\tT2\t0.59999\n"
                                                          "2\t100\tA\tC\tM\tL\tG\tT1\t0.20000\n"
                                                          "2\t100\tA\tG\tM\tV\tG\tT2\t0.70000\n"
                                                          "2\t100\tA\tG\tM\tV\tG\tT1\t0.70000\n"
                                                          "2\t101\tT\tA\tM\tK\tG\tT1\t0.30000\nMT"));
}

TEST_F(Ingest, PutsGrch37sMitochondrionOnTheSameSequenceAsGrch38s) {
  run_ok(command({folder_.write("in.tsv", clean_)}));
  EXPECT_EQ(Store(store_).lift().to_other({Contig::mt, Position(3307)})->locus.position, Position(3307));
}

TEST_F(Ingest, GivesOneStoreHoweverTheRowsArePacked) {
  const std::string expected = checksum_of({folder_.write("in.tsv", clean_)});
  std::string bgzf;
  append_bgzf(clean_, bgzf);
  EXPECT_EQ(checksum_of({folder_.write("in.bgz", bgzf + bgzf_end_block())}), expected);
  EXPECT_EQ(checksum_of({folder_.write("in.gz", run_command({"gzip", "-c", folder_ / "in.tsv"}).out)}),
            expected);
  const std::string chr2 = kHeader + kRows[1] + kRows[0] + kRows[0] + kRows[2] + kRows[3];
  EXPECT_EQ(checksum_of({folder_.write("m.tsv", kHeader + kRows[4]), folder_.write("2.tsv", chr2)}),
            expected);
  EXPECT_EQ(checksum_of({folder_.write("cat.tsv", chr2 + kHeader + kRows[4])}), expected);
}

TEST_F(Ingest, ReadsQuotedCellsAfreshInEachRow) {
  const std::string table =
      "chr,hg38_pos,ref,alt,SIFT,AF\n1,7,G,A,\"0.5\",\n1,7,G,C,\"1.0\",\n1,7,G,T,\"1;10e-2\",\n";
  run_ok(command({folder_.write("plain.csv", table)}));
  EXPECT_THAT(scores("SIFT", "max"), testing::MatchesRegex(".*0.50000\n.*1.00000\n.*0.09999\n"));
}

TEST_F(Ingest, RefusesBadRowsByLineAndCause) {
  EXPECT_TRUE(refuses("\tSIFT", "\tSift4G", {"bad.tsv", "lacks", "SIFT"}));
  EXPECT_TRUE(refuses("\tcodonpos", "\tphase", {"no column named 'codonpos'"}));
  EXPECT_TRUE(refuses("\t0.01\t0.7", "", {"bad.tsv, line 3", "16 cells", "18 columns"}));
  EXPECT_TRUE(refuses("0.4;0.1", "0.4;low", {"line 2", "SIFT is 'low'", "not a number"}));
  EXPECT_TRUE(refuses("0.4;0.1", "0.4;1.1", {"line 2", "range of 0 to 1"}));
  EXPECT_TRUE(refuses("2\t101", "2\t99", {"line 4", "99 comes after 100", "sorted"}));
  EXPECT_TRUE(refuses("2\t101", "3\t101", {"line 5", "chromosome 2 comes again"}));
  EXPECT_TRUE(refuses("2\t103", "2\t243000000", {"line 5", "within chromosome 2 of GRCh38"}));
  EXPECT_TRUE(refuses("\t2;2\t", "\t2;2;2\t", {"line 4", "codonpos", "each of 2 transcripts"}));
}

TEST_F(Ingest, RefusesCutGzipAndLeavesTheOldStoreWhole) {
  run_ok(command({folder_.write("in.tsv", clean_)}));
  const std::string before = read_bytes(store_);
  const std::string gzip = run_command({"gzip", "-c", folder_ / "in.tsv"}).out;
  for (const size_t lost : {size_t{3}, gzip.size() / 2}) {
    EXPECT_TRUE(is_refused(command({folder_.write("cut.gz", gzip.substr(0, gzip.size() - lost))}), folder_,
                           {"cut.gz", "cut short"}));
  }
  EXPECT_EQ(read_bytes(store_), before);
}

TEST_F(Ingest, SuggestsTheKeyThatWasMeant) {
  features_ = folder_.write("features.yaml", "features:\n  - {name: SIFT, rnage: [0, 1], damaging: low}\n");
  EXPECT_TRUE(is_refused(command({folder_.write("in.tsv", clean_)}), folder_,
                         {"features.yaml, line 2", "Did you mean 'range'?"}));
}

TEST_F(Ingest, MixesReleasesOnlyWhereTheirColumnsMeanTheSame) {
  const std::string first = folder_.write("dbNSFP4.2a_variant.chr2", kHeader + kRows[0]);
  EXPECT_TRUE(is_refused(command({first, folder_.write("dbNSFP4.7a_variant.chrM", kHeader + kRows[4])}),
                         folder_, {"CADD 1.7"}));
  run_ok(command({first, folder_.write("dbNSFP4.3a.chrM", kHeader + kRows[4])}));
  EXPECT_EQ(Store(store_).provenance().source, "dbNSFP4.2a, dbNSFP4.3a");
}

TEST_F(Ingest, LeavesSpliceRowsUnscoredInATableWithoutCodons) {
  run_ok(command({folder_.write(
      "cut.tsv", "chr hg38_pos ref alt aaref aaalt SIFT AF\n1 7 G A . . 1 .\n1 9 G A V I 1 .\n")}));
  EXPECT_EQ(scores("SIFT", "max"), "1\t9\tG\tA\tV\tI\t.\t.\t1.00000\n");
}

TEST_F(Ingest, NamesCarriageReturnsAsTheCauseHoweverLongTheHeader) {
  EXPECT_TRUE(is_refused(command({folder_.write("cr.tsv", std::string(9000, 'x') + "\tref\r1\tA\r")}),
                         folder_, {"carriage return"}));
}

TEST_F(Ingest, NeverOverwritesAnInput) {
  store_ = folder_.write("in.tsv", clean_);
  EXPECT_TRUE(is_refused(command({folder_ / "./in.tsv"}), folder_, {"is also an input"}));
  EXPECT_EQ(read_bytes(store_), clean_);
}

TEST_F(Ingest, SortsAPlainTableAndKeepsTheFirstOfARepeatedAllele) {
  const std::string table = folder_.write(
      "plain.csv", "Chr,Pos,Ref,Alt,SIFT,AF\nchr2,9,a,c,0.5,\n1,7,G,T,1,\n2,9,A,C,0,\n1,5,GA,G,0,\n");
  EXPECT_TRUE(is_refused(command({table}), folder_, {"assembly: GRCh37"}));
  features_ = folder_.write("features.yaml", read_bytes(features_) + "assembly: hg19\n");
  const std::string summary = run_ok(command({table})).err;
  EXPECT_THAT(summary, HasSubstr("1  rows skipped: repeat of an earlier allele"));
  EXPECT_THAT(summary, HasSubstr("1  rows skipped: not a single-base change"));
  EXPECT_EQ(scores("SIFT", "max"), "1\t7\tG\tT\t.\t.\t.\t.\t1.00000\n2\t9\tA\tC\t.\t.\t.\t.\t0.50000\n");
  EXPECT_THAT(run_ok({"info", store_}).out, testing::ContainsRegex("assembly: +GRCh37"));
}

}  // namespace
}  // namespace metarnn::test
