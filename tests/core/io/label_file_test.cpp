#include "core/io/label_file.h"

#include "tests/support/files.h"

namespace metarnn::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

VariantList read(const std::string& text, const ReviewFilter& filter = {},
                 std::optional<Assembly> stated = {}) {
  const Scratch folder;
  return read_labels(folder.write("labels", text), filter, Assembly::grch38, stated);
}

std::string error_of(const std::string& text, const ReviewFilter& filter = {},
                     std::optional<Assembly> stated = {}) {
  return input_error([&] { read(text, filter, stated); });
}

// "1:5:A:C+ 2:6:G:T-"
std::string spelled(const VariantList& list) {
  std::string text;
  for (const Label& label : list.labels) {
    text += (text.empty() ? "" : " ") + label.variant.text() + (label.pathogenic ? '+' : '-');
  }
  return text;
}

constexpr const char* kVcf =
    "##fileformat=VCFv4.1\n##reference=GRCh37\n##INFO=<ID=CLNREVSTAT,Number=.,Type=String>\n"
    "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    "1\t1\t.\tA\tC\t.\t.\tCLNSIGCONF=Benign;CLNSIG=Pathogenic;CLNREVSTAT=reviewed_by_expert_panel\n"
    "1\t2\t.\tAGGG\tA\t.\t.\tCLNREVSTAT=criteria_provided,_single_submitter;CLNSIG=Likely_benign,_other\n"
    "1\t3\t.\tA\tC\t.\t.\tCLNREVSTAT=no_assertion_criteria_provided;CLNSIG=Benign\n"
    "1\t4\t.\tA\tC\t.\t.\tCLNSIGINCL=7:Pathogenic\n"
    "1\t5\t.\tA\t.\t.\t.\tCLNREVSTAT=practice_guideline;CLNSIG=Benign\n"
    "1\t6\t.\tA\tC,G\t.\t.\tCLNREVSTAT=practice_guideline;CLNSIG=Benign\n"
    "1\t7\t.\tA\tC\t.\t.\tCLNREVSTAT=practice_guideline;CLNSIG=0\n"
    "NW_009646201.1\t8\t.\tA\tC\t.\t.\tCLNREVSTAT=practice_guideline;CLNSIG=Benign\n";

constexpr const char* kSummary =
    "#AlleleID\tClinicalSignificance\tLastEvaluated\tAssembly\tChromosome\tStart\tReferenceAllele\t"
    "AlternateAllele\tReviewStatus\tPositionVCF\tReferenceAlleleVCF\tAlternateAlleleVCF\n"
    "1\tPathogenic\tDec 31, 2019\tGRCh37\t2\t1011\tna\tna\tpractice guideline\t1010\tCTTT\tC\n"
    "1\tPathogenic\tDec 31, 2019\tGRCh38\t2\t11\tna\tna\tpractice guideline\t10\tCTTT\tC\n"
    "2\tBenign\tJan 01, 2020\tGRCh38\tX\t20\tna\tna\tpractice guideline\t20\tG\tA\n"
    "3\tBenign\t-\tGRCh38\tMT\t30\tna\tna\tpractice guideline\t30\tG\tA\n"
    "4\tBenign\t-\tGRCh38\t3\t40\tna\tna\tpractice guideline\t-1\tna\tna\n"
    "5\tBenign\t-\tna\tna\t-1\tna\tna\tpractice guideline\t-1\tna\tna\n";

TEST(LabelFile, ClinVarVcfKeepsReviewedLabelsAndCountsEveryOtherRecord) {
  const VariantList list = read(kVcf);
  EXPECT_EQ(spelled(list), "1:1:A:C+ 1:2:AGGG:A-");
  EXPECT_EQ(list.assembly, Assembly::grch37);
  EXPECT_EQ(list.counts["skipped: too few review stars"], 1U);
  EXPECT_EQ(list.counts["skipped: unknown term '0'"], 1U);  // in ClinVar's oldest VCFs, uncertain
  uint64_t skipped = 0;
  for (const Tally::Entry& entry : list.counts.entries()) skipped += entry.second;
  EXPECT_EQ(skipped, 6U);
}

TEST(LabelFile, StarsCanBeRaisedOrWaived) {
  EXPECT_EQ(spelled(read(kVcf, {.min_stars = 2})), "1:1:A:C+");
  EXPECT_EQ(spelled(read(kVcf, {.min_stars = 0})), "1:1:A:C+ 1:2:AGGG:A- 1:3:A:C-");
}

TEST(LabelFile, UnlabelledReadingTakesEveryAlleleWhateverItsClass) {
  const Scratch folder;
  EXPECT_EQ(spelled(read_variants(folder.write("old.vcf", kVcf), Assembly::grch38)),
            "1:1:A:C- 1:2:AGGG:A- 1:3:A:C- 1:4:A:C- 1:6:A:C- 1:6:A:G- 1:7:A:C-");
}

TEST(LabelFile, VariantSummaryGivesOneAssemblyInVcfSpelling) {
  EXPECT_EQ(spelled(read(kSummary)), "2:10:CTTT:C+ X:20:G:A- MT:30:G:A-");
  EXPECT_EQ(spelled(read(kSummary, {}, Assembly::grch37)), "2:1010:CTTT:C+");
}

TEST(LabelFile, TheOldestVariantSummaryGivesItsSnvs) {
  const VariantList list = read(
      "#AlleleID\tClinicalSignificance\tAssembly\tChromosome\tStart\tReferenceAllele\tAlternateAllele\n"
      "1\tBenign\tGRCh37\t7\t15\tG\tA\n2\tPathogenic\tGRCh37\t7\t16\tCTT\t-"
      "\n3\tBenign\tNCBI36\t7\t9\tG\tA\n");
  EXPECT_EQ(spelled(list), "7:15:G:A-");
  EXPECT_EQ(list.assembly, Assembly::grch37);
}

TEST(LabelFile, DatesIncludeBothEndsAndLeaveOutUndatedLabels) {
  EXPECT_EQ(spelled(read(kSummary, {.since = "2020-01-01"})), "X:20:G:A-");
  EXPECT_EQ(spelled(read(kSummary, {.until = "2019-12-31"})), "2:10:CTTT:C+");
}

TEST(LabelFile, AFilterThatTheFileCannotServeIsRefused) {
  EXPECT_THAT(error_of(kVcf, {.since = "2020-01-01"}), HasSubstr("variant_summary"));
  EXPECT_THAT(error_of("chr,pos,ref,alt,label\n1,5,A,C,1\n", {.min_stars = 2}),
              HasSubstr("no review status"));
  EXPECT_THAT(error_of(kSummary, {.since = "01/02/2020"}), HasSubstr("--since"));
}

TEST(LabelFile, AnAssemblyOptionThatContradictsTheFileIsRefused) {
  EXPECT_THAT(error_of(kVcf, {}, Assembly::grch38), HasSubstr("GRCh37"));
  EXPECT_THAT(error_of("hg19_chr,hg19_pos,ref,alt,label\n1,5,A,C,1\n", {}, Assembly::grch38),
              HasSubstr("GRCh37"));
}

TEST(LabelFile, TablesAsPeopleSaveThemGiveTheCleanResult) {
  for (const char* text : {
           "chr\tpos\tref\talt\tlabel\n1\t5\tA\tC\t1\nX\t6\tG\tT\t0\n",
           "\xef\xbb\xbf\"CHROM\",\"POS\",\"REF\",\"ALT\",\"Label\"\r\n\"chr1\",5,\"a\",\"c\",\"TP\"\r\nchrX,"
           "6,G,T,TN",
           "Our variants;;;;\n;;;;\nChr;Pos;Ref;Alt;ClnSig\n1,0;5;A;C;1,0\n;;;;\nX;6;G;T;0,0\n",
           "chr,pos,ref,alt,label\n1.0,5.0,AG,CG,Likely pathogenic\n\nX,6.0,G,T,\"Likely benign, other\"\n",
           "#chr pos(1-based) ref alt label\n1 5 A C TRUE\nX 6 G T FALSE\n",
       }) {
    EXPECT_EQ(spelled(read(text)), "1:5:A:C+ X:6:G:T-") << text;
  }
}

TEST(LabelFile, CellsThatWouldBeMisreadAreRefusedByLine) {
  for (const auto& [row, cause] : std::vector<std::pair<std::string, std::string>>{
           {"1,5,A,C,2", "1 (pathogenic) or 0"},
           {"1,5,A,TRUE,1", "one allele"},
           {"23,5,A,C,1", "chromosome"},
           {"1,8.78645E+07,A,C,1", "position"},
           {"1,5,A,\"C\nG\",1", "line breaks"},
       }) {
    EXPECT_THAT(error_of("chr,pos,ref,alt,label\n1,4,A,C,0\n" + row + "\n1,6,A,C,0\n"),
                AllOf(HasSubstr("line 3"), HasSubstr(cause)));
  }
}

TEST(LabelFile, AColumnOfFreeTextGivesAShortSummary) {
  std::string text = "chr,pos,ref,alt,label\n";
  for (int i = 0; i < 100; ++i) text += "1,5,A,C,note" + std::to_string(i) + "\n";
  EXPECT_EQ(read(text).counts["skipped: further unknown terms"], 92U);
}

TEST(LabelFile, ReadsClinVarsOwnFiles) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const auto real = [](const char* name) { return read_labels(reference_file(name), {}, Assembly::grch38); };
  EXPECT_EQ(spelled(real("labels/variant_summary_34columns.txt.gz")),
            "13:32339556:AAAAA:GAAAAG+ 11:5225486:TTA:T+ 19:11089410:CT:C+ 7:117530975:G:A+");
  const std::string current = read_text(reference_file("labels/variant_summary_43columns_header.txt"));
  std::string row = read_lines(reference_file("labels/variant_summary_34columns.txt.gz")).back();
  for (int column = 34; column < 43; ++column) row += "\t-";
  EXPECT_EQ(spelled(read(current + row)), "7:117530975:G:A+");
  const VariantList recent = real("labels/clinvar_2026-04_GRCh38_101records.vcf.gz");
  EXPECT_FALSE(recent.labels.empty());
  for (const Tally::Entry& entry : recent.counts.entries()) {
    EXPECT_THAT(entry.first, testing::Not(HasSubstr("unknown")));
  }
}

}  // namespace
}  // namespace metarnn::test
