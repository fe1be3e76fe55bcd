#include <algorithm>

#include "core/error.h"
#include "core/io/calibration_file.h"
#include "core/text.h"
#include "tests/cli/small_table.h"
#include "tests/support/program.h"
#include "tests/support/tiny_gene.h"

namespace metarnn::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Strings = std::vector<std::string>;

const std::string kGrch38 = "##reference=GRCh38\n";
const std::string kGrch37 = "##contig=<ID=1,length=249250621>\n";

// Each record is "CHROM POS REF ALT".
std::string vcf(const std::string& evidence, const Strings& records) {
  std::string text = "##fileformat=VCFv4.2\n" + evidence + "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n";
  for (const std::string& record : records) {
    const auto parts = split(record, ' ');
    text += fmt::format("{}\t{}\t.\t{}\t{}\t.\t.\t.\n", parts[0], parts[1], parts[2], parts[3]);
  }
  return text;
}

std::string scored(const std::string& score, const std::string& gene = "FWD") {
  return fmt::format("METARNN={}0000;METARNN_TX=T_{};METARNN_GENE={}", score, gene, gene);
}

class Annotate : public testing::Test {
 protected:
  Strings command(const std::string& text, Strings options = {}) const {
    options.insert(options.begin(), {"annotate", "--table", table, folder.write("in.vcf", text)});
    return options;
  }

  // The INFO column of each record; a note alone is given without its key. The last field, METARNN_BY_GENE,
  // is left out unless `by_gene`, and then it is all that is given.
  Strings infos(const Strings& records, const std::string& evidence = kGrch38, const Strings& options = {},
                bool by_gene = false) const {
    const std::string text = run_ok(command(vcf(evidence, records), options)).out;
    Strings columns;
    for (const std::string_view line : split(text, '\n')) {
      if (line.empty() || line[0] == '#') continue;
      std::string_view info = split(line, '\t').at(7);
      const size_t last = std::min(info.find(";METARNN_BY_GENE="), info.size());
      info = by_gene ? info.substr(std::min(last + 17, info.size())) : info.substr(0, last);
      columns.emplace_back(info.starts_with("METARNN_NOTE=") ? info.substr(13) : info);
    }
    return columns;
  }

  testing::AssertionResult refuses(const std::string& text, Strings options, const Strings& phrases) const {
    options.insert(options.end(), {"-o", folder / "out.vcf"});
    return is_refused(command(text, options), folder, phrases);
  }

  std::string calibration(const std::string& column, bool frequency_allowed = false) const {
    Calibration thresholds{.origin = {.column = {.name = column}}, .frequency_allowed = frequency_allowed};
    thresholds.of(ChangeType::missense) = {
        .prior = 0.1, .pp3 = {round_score(0.6F), round_score(0.75F)}, .bp4 = {round_score(0.25F)}};
    return folder.write(column + ".yaml", calibration_yaml(thresholds, {.inputs = {"none 0"}}));
  }

  Scratch folder;
  std::string table = small_table();
};

TEST_F(Annotate, AnEmptyInfoWithASpaceAfterItIsStillEmpty) {
  std::string text = vcf(kGrch38, {"1 1004 G A"});
  text.insert(text.size() - 1, " ");
  EXPECT_THAT(run_ok(command(text)).out, HasSubstr("\tG\tA\t.\t.\tMETARNN="));
}

TEST_F(Annotate, ChromosomesAndBasesMayBeSpelledAnyWayAndComeInAnyOrder) {
  EXPECT_THAT(infos({"chrM 104 T A", "1 1004 G A", "MT 104 T A", "chr1 1004 g a", "NC_012920.1 104 T A",
                     "NC_000001.11 1004 G A", "2 2009 C T", "1 1001 A G"}),
              ElementsAre(scored("0.2", "MITO"), scored("0.2"), scored("0.2", "MITO"), scored("0.2"),
                          scored("0.2", "MITO"), scored("0.2"), scored("0.7", "REV"), scored("0.5")));
}

TEST_F(Annotate, CrlfLinesAreScoredAndKeepTheirEnds) {
  const std::string text =
      run_ok(command("##fileformat=VCFv4.2\r\n##reference=GRCh38\r\n"
                     "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\r\n1\t1004\t.\tG\tA\t.\t.\t.\r\n"))
          .out;
  EXPECT_TRUE(text.ends_with("\t.\t.\t" + scored("0.2") + "\r\n"));
  EXPECT_EQ(std::ranges::count(text, '\r'), std::ranges::count(text, '\n'));
}

TEST_F(Annotate, EachAltGetsOneValueInOrder) {
  EXPECT_THAT(infos({"1 1012 G T,A,C"}),
              ElementsAre("METARNN=0.70000,.,0.30000;METARNN_TX=T_FWD,.,T_FWD;METARNN_GENE=FWD,.,FWD;"
                          "METARNN_NOTE=.,stop,."));
}

TEST_F(Annotate, AnSnvPaddedByItsNeighboursIsStillAnSnv) {
  EXPECT_THAT(infos({"1 1004 GC TC,G", "1 1003 GGCT GGAT"}),
              ElementsAre("METARNN=0.70000,.;METARNN_TX=T_FWD,.;METARNN_GENE=FWD,.;METARNN_NOTE=.,frameshift",
                          scored("0.2")));
}

TEST_F(Annotate, SymbolicAllelesPassUnscoredBesideRealOnes) {
  EXPECT_THAT(infos({"1 1004 G *,A,<NON_REF>", "1 1004 G <NON_REF>", "1 1004 G <DEL>", "1 1004 G G]2:5]",
                     "1 1004 G N", "1 1004 N A", "1 1004 G .", "1 1004 G G", "1 0 G A", "1 99999999999 G A"}),
              ElementsAre("METARNN=.,0.20000,.;METARNN_TX=.,T_FWD,.;METARNN_GENE=.,FWD,.", ".", ".", ".", ".",
                          ".", ".", ".", ".", "."));
}

TEST_F(Annotate, PaddedOrQuotedCellsAreRefusedRatherThanLeftUnscored) {
  for (const char* record :
       {"1\t1004\t.\tG\t\"A,T\"", "1\t1004\t.\tG\tA, T", "1\t1004\t.\tG \tA", "\x1b[1m1\t1004\t.\tG\tA"}) {
    EXPECT_TRUE(refuses(vcf(kGrch38, {}) + record + "\t.\t.\t.\n", {}, {"POS 1004", "quotes, spaces"}))
        << record;
  }
}

TEST_F(Annotate, AnUnscoredCodingSnvSaysWhy) {
  EXPECT_THAT(infos({"1 1009 A G", "1 1006 T C", "2 2007 A G", "1 1007 A T", "1 1180 T C", "1 1015 G A",
                     "1 1004 C A", "1 1006 A C", "1 1000 C A", "1 1017 C A", "1 1183 C A"}),
              ElementsAre("synonymous", "synonymous", "synonymous", "stop", "stop", "splice", "ref_mismatch",
                          "ref_mismatch", ".", ".", "."));
}

TEST_F(Annotate, TheMitochondrionHasItsOwnGeneticCode) {
  EXPECT_THAT(infos({"MT 106 G A"}), ElementsAre("synonymous"));
}

TEST_F(Annotate, WithoutStopAndSpliceRowsNotesComeFromCodonsAndAreNeverGuessed) {
  table = write_small_table(folder, false);
  EXPECT_THAT(infos({"1 1007 A T", "1 1116 C A", "1 1116 C T", "1 1015 G A", "1 1012 GCAGTA G"}),
              ElementsAre("stop", "stop", "synonymous", "no_data", "splice"));
}

TEST_F(Annotate, WithoutAnIndelModelOtherCodingChangesSayWhy) {
  std::string long_repeat;
  for (int i = 0; i < 17; ++i) long_repeat += "GCC";
  EXPECT_THAT(infos({"1 1006 TAAA T", "1 1006 T TCCC", "1 1007 AA CC", "1 1006 TA T", "1 1005 CTAA CG",
                     "1 1012 GCAGT G", "1 1119 A" + long_repeat + " A", "1 1119 A A" + long_repeat.substr(3),
                     "1 1006 TACA T", "1 1040 CTT C", "1 1016 T TA"}),
              ElementsAre("no_indel_model", "no_indel_model", "no_indel_model", "frameshift", "frameshift",
                          "splice", "too_long", "no_indel_model", "ref_mismatch", ".", "."));
}

TEST_F(Annotate, ADeletionLeftAlignedIntoTheSpliceSiteIsStillInTheExon) {
  EXPECT_THAT(infos({"1 1099 AG A", "1 1098 CA C"}), ElementsAre("frameshift", "splice"));
}

TEST_F(Annotate, AnAlleleInTwoGenesKeepsBothScoresUnderAll) {
  const Strings record{"1 1121 C T"};
  EXPECT_THAT(infos(record), ElementsAre(scored("0.8", "OVER")));
  EXPECT_THAT(infos(record, kGrch38, {"--transcripts", "canonical"}), ElementsAre(scored("0.7")));
  EXPECT_THAT(infos(record, kGrch38, {"--transcripts", "all"}),
              ElementsAre(scored("0.8", "OVER") + ";METARNN_ALL=FWD|T_FWD|0.70000&OVER|T_OVER|0.80000"));
}

TEST_F(Annotate, StopsFrameshiftsAndAllelesInTwoGenesNameEachGene) {
  const Strings records{"1 1012 G T,A", "1 1006 TA T", "1 1099 AG A",
                        "1 1121 C T",   "1 1004 G A",  "1 1006 TAAA T"};
  for (const bool with_stop_rows : {true, false}) {
    table = write_small_table(folder, with_stop_rows);
    EXPECT_THAT(
        infos(records, kGrch38, {}, true),
        ElementsAre(".,FWD|stop", "FWD|frameshift", "FWD|frameshift", "FWD|0.70000&OVER|0.80000", "", ""));
  }
}

TEST_F(Annotate, Grch37WorksAcrossShiftsInversionsAndCopies) {
  EXPECT_THAT(infos({"1 1504 G A", "1 1004 G A", "1 1506 TA T", "3 7010 T C", "3 7006 T C", "3 7009 GT G",
                     "MT 104 T A"},
                    kGrch37),
              ElementsAre(scored("0.2"), ".", "frameshift", "stop", "synonymous", "frameshift",
                          scored("0.2", "MITO")));
  EXPECT_THAT(infos({"3 7004 G A"}, "", {"--assembly", "hg19", "--transcripts", "all"}),
              ElementsAre(scored("0.8", "COPY") + ";METARNN_ALL=COPY|T_COPY|0.80000&REV|T_REV|0.70000"));
}

TEST_F(Annotate, UcscHg19MitochondrionPassesUnscoredAndIsCounted) {
  EXPECT_THAT(infos({"chrM 104 T A"}, kGrch37 + "##contig=<ID=chrM,length=16571>\n",
                    {"--summary", folder / "s.json"}),
              ElementsAre("."));
  EXPECT_THAT(read_text(folder / "s.json"), HasSubstr("\"other_mitochondrion\": 1"));
}

TEST_F(Annotate, ADoubtfulAssemblyStopsTheRun) {
  EXPECT_TRUE(refuses(vcf("", {"1 1004 G A"}), {}, {"--assembly"}));
  EXPECT_TRUE(refuses(vcf(kGrch37, {"1 1004 G A"}), {"--assembly", "hg38"}, {"conflict"}));
  EXPECT_TRUE(refuses(vcf(kGrch38, {"NC_000001.10 1004 G A"}), {}, {"NC_000001.10", "GRCh38"}));
}

TEST_F(Annotate, RefMismatchesInOverAFifthOfAHundredCodingAllelesStopTheRun) {
  const auto file = [](size_t matching, size_t mismatched) {
    Strings records(mismatched, "1 1004 C A");
    records.resize(matching + mismatched, "1 1004 G A");
    return vcf(kGrch38, records);
  };
  EXPECT_EQ(run_metarnn(command(file(80, 20))).status, 0);
  EXPECT_EQ(run_metarnn(command(file(0, 99))).status, 0);
  EXPECT_TRUE(refuses(file(79, 21), {}, {"21 of the first 100", "REF", "--assembly"}));
}

TEST_F(Annotate, APanelThatHasScoresOnlyOnTheOtherAssemblyStopsTheRun) {
  const Strings panel(10, "1 1504 G A");
  EXPECT_TRUE(refuses(vcf("", panel), {"--assembly", "GRCh38"}, {"10 others have one on GRCh37"}));
  EXPECT_TRUE(refuses(vcf("", Strings(10, "1 1004 G A")), {"--assembly", "GRCh37"}, {"have one on GRCh38"}));
  Strings by_chance = panel;
  by_chance.resize(40, "1 1504 C A");
  EXPECT_EQ(run_metarnn(command(vcf(kGrch38, by_chance))).status, 0);
  EXPECT_EQ(run_metarnn(command(vcf("##contig=<ID=1,length=248956422>\n", panel))).status, 0);
}

TEST_F(Annotate, AFeaturesOneValueIsNeverGivenAsATranscriptsOwn) {
  table = folder / "feature.h5";
  const std::string store = tiny_gene_store(folder);
  run_ok({"score", "--store", store, "--column", "ExAC", "-o", table});
  EXPECT_THAT(infos({"1 101 A C"}), ElementsAre("METARNN=0.00200;METARNN_GENE=GENE1"));
  EXPECT_THAT(run_ok({"query", "--table", table, "1:101:A:C"}).out, HasSubstr("GENE1\t.\t0.00200"));
  EXPECT_TRUE(refuses(vcf(kGrch38, {}), {"--format", "metarnn"}, {"comparisons"}));
  for (Strings run : {command(vcf(kGrch38, {})), Strings{"query", "--table", table, "GENE1"},
                      Strings{"merge", table, "-o", folder / "t.tsv"},
                      Strings{"score", "--store", store, "--column", "ExAC"}}) {
    run.insert(run.end(), {"--transcripts", "canonical"});
    EXPECT_TRUE(is_refused(run, folder, {"comparisons"})) << run[0];
  }
}

TEST_F(Annotate, QueryAndAnnotateSayWhatATableDoesNotCover) {
  EXPECT_THAT(run_ok({"query", "--table", table, "9:5:A:C"}).err,
              HasSubstr("has no rows on chromosomes 3, 5"));
  EXPECT_THAT(run_ok(command(vcf(kGrch38, {}))).err, HasSubstr("has no rows on chromosomes 3, 5"));
}

TEST_F(Annotate, TheSummaryCountsEveryAlleleOnce) {
  const Outcome outcome =
      run_ok(command(vcf(kGrch38, {"1 1012 G T,A,*", "1 5 A C,<DEL>", "chrUn_x 5 A C", "1 7 A ."}),
                     {"--summary", folder / "s.json"}));
  const std::string json = read_text(folder / "s.json");
  for (const char* count :
       {"\"records\": 4,", "\"annotated_records\": 1,", "\"alleles\": 6,", "\"scored\": 1,", "\"stop\": 1,",
        "\"symbolic\": 2,", "\"not_coding\": 1,", "\"other_contig\": 1,"}) {
    EXPECT_THAT(json, HasSubstr(count));
  }
  EXPECT_THAT(outcome.err, HasSubstr("1  alleles unscored: stop"));
}

TEST_F(Annotate, AnnotatingAgainReplacesEveryField) {
  const std::string text = vcf(kGrch38, {"1 1012 G T,A", "1 5 A C"});
  const std::string plain = run_ok(command(text)).out;
  const std::string rich =
      run_ok(command(text, {"--transcripts", "all", "--calibration", calibration("S")})).out;
  EXPECT_EQ(run_ok(command(rich)).out, plain);
}

TEST_F(Annotate, ATagAddsASecondSetOfFieldsButNeverTakesAnotherProgramsField) {
  const std::string first = run_ok(command(vcf(kGrch38, {"1 1004 G A"}))).out;
  const std::string second = run_ok(command(first, {"--tag", "NEW"})).out;
  EXPECT_THAT(second, HasSubstr(scored("0.2") + ";NEW=0.20000;NEW_TX=T_FWD;NEW_GENE=FWD\n"));
  EXPECT_EQ(run_ok(command(second, {"--tag", "NEW"})).out, second);
  const std::string taken = vcf(kGrch38 + "##INFO=<ID=REVEL,Number=1,Type=Float,Description=\"x\">\n", {});
  EXPECT_TRUE(refuses(taken, {"--tag", "REVEL"}, {"REVEL", "--tag"}));
  EXPECT_TRUE(refuses(taken, {"--tag", "DP"}, {"--tag"}));
  EXPECT_TRUE(refuses(taken, {"--tag", "A;B"}, {"--tag"}));
}

TEST_F(Annotate, ACalibrationAddsEvidenceAndMustMatch) {
  const std::string text = vcf(kGrch38, {"1 1004 G A,C,T,*", "1 1121 C T"});
  const std::string out = run_ok(command(text, {"--calibration", calibration("S")})).out;
  EXPECT_THAT(out, HasSubstr("METARNN_ACMG=BP4_Supporting,Indeterminate,PP3_Supporting,.\n"));
  EXPECT_THAT(out, HasSubstr("METARNN_ACMG=PP3_Moderate;METARNN_BY_GENE="));
  EXPECT_THAT(out, Not(HasSubstr("--allow-frequency")));
  EXPECT_THAT(run_ok(command(text, {"--calibration", calibration("S", true)})).out,
              HasSubstr("--allow-frequency"));

  const std::string matching = calibration("S");
  EXPECT_TRUE(refuses(text, {"--calibration", calibration("OTHER")}, {"OTHER.yaml"}));
  EXPECT_TRUE(refuses(text, {"--calibration", matching, "--transcripts", "canonical"}, {"canonical"}));
  EXPECT_TRUE(refuses(text, {"--calibration", matching, "--calibration", matching}, {"second"}));
}

TEST_F(Annotate, EveryOutputTypeCanBePipedBackIn) {
  const std::string text = vcf(kGrch38, {"1 1012 G T,A", "1 1050 A C"});
  const std::string records =
      "1\t1012\t.\tG\tT,A\t.\t.\tMETARNN=0.7,.;METARNN_TX=T_FWD,.;METARNN_GENE=FWD,.;METARNN_NOTE=.,stop;"
      "METARNN_BY_GENE=.,FWD|stop\n"
      "1\t1050\t.\tA\tC\t.\t.\t.\n";
  for (const auto& [type, start] :
       {std::pair("z", "\x1f\x8b"), std::pair("b", "\x1f\x8b"), std::pair("u", "BCF")}) {
    const std::string stored = run_ok(command(text, {"-O", type})).out;
    EXPECT_TRUE(stored.starts_with(start)) << type;
    const Outcome again =
        run_command({"sh", "-c", R"(cat | "$0" annotate --table "$1" -)", program_path(), table},
                    folder.write("stored", stored));
    EXPECT_TRUE(again.out.ends_with(*type == 'z' ? run_ok(command(text)).out : records))
        << again.out << again.err;
  }
}

TEST_F(Annotate, RegionsKeepOnlyTheRecordsThatOverlapThem) {
  const Strings records{"chr1 1004 G A", "chr1 1006 TA T", "chr1 1009 A G", "chr2 2009 C T"};
  EXPECT_THAT(infos(records, kGrch38, {"--regions", "1:1,007-1,008,2"}),
              ElementsAre("frameshift", scored("0.7", "REV")));
  EXPECT_THAT(infos(records, kGrch38, {"-R", folder.write("r.bed", "chr1\t1003\t1005\n")}),
              ElementsAre(scored("0.2")));
  EXPECT_TRUE(refuses(vcf(kGrch38, records), {"--regions", "r.bed"}, {"--regions-file"}));
}

TEST_F(Annotate, TheAuthorsFormatListsEachTranscript) {
  run_ok(command(vcf(kGrch38, {"chr1 1121 C T", "chr1 1012 G A,T", "chr1 1006 TAAA T"}),
                 {"--format", "metarnn"}));
  EXPECT_EQ(read_text(folder / "in.vcf.nsSNV.annotated"),
            "#CHROM\tPOS\tREF\tALT\tTRANSCRIPT\tMetaRNN_score\n"
            "1\t1121\tC\tT\tT_FWD;T_OVER\t0.70000;0.80000\n1\t1012\tG\tT\tT_FWD\t0.70000\n");
  EXPECT_EQ(read_text(folder / "in.vcf.indel.annotated"),
            "#CHROM\tPOS\tREF\tALT\tTRANSCRIPT\tMetaRNN-indel_score\n");
}

TEST_F(Annotate, NoOutputMayReplaceAnInputOrAnotherOutput) {
  const std::string text = vcf(kGrch38, {"1 1004 G A"});
  EXPECT_TRUE(is_refused(command(text, {"-o", folder / "in.vcf"}), folder, {"also an input"}));
  EXPECT_TRUE(refuses(text, {"--summary", folder / "out.vcf"}, {"--summary"}));
  EXPECT_TRUE(refuses(text, {"--write-index"}, {".vcf.gz"}));
}

TEST_F(Annotate, AFullDiskIsAFailure) {
  const Outcome outcome = run_metarnn(command(vcf(kGrch38, {"1 1004 G A"}), {"-o", "/dev/full"}));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write"));
}

}  // namespace
}  // namespace metarnn::test
