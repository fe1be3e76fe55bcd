#include "core/io/vcf_header.h"

#include "tests/support/files.h"

namespace metarnn::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::optional<Assembly> assembly_of(std::string_view header, std::optional<Assembly> stated = {}) {
  return find_genome(header, "in.vcf", stated).assembly;
}

std::string error_of(std::string_view header, std::optional<Assembly> stated = {}) {
  return input_error([&] { require_genome(header, "in.vcf", stated); });
}

TEST(VcfHeader, OneContigLengthOrAccessionTellsTheAssembly) {
  EXPECT_EQ(assembly_of("##contig=<ID=chr21,length=46709983>\r\n"), Assembly::grch38);
  EXPECT_EQ(assembly_of("##contig=<species=\"a,length=1\",length=249250621,ID=1>\n"), Assembly::grch37);
  EXPECT_EQ(assembly_of("##contig=<ID=NC_000017.11>\n"), Assembly::grch38);
  EXPECT_EQ(assembly_of("##contig=<ID=NC_000017.10>\n"), Assembly::grch37);
}

TEST(VcfHeader, TheLastPartOfTheReferencePathThatNamesABuildDecides) {
  EXPECT_EQ(assembly_of("##reference=file:///hg19_project/GRCh38Decoy/genome.fa\n"), Assembly::grch38);
  EXPECT_EQ(assembly_of("##reference=/ref/hs37d5.fa.gz\n"), Assembly::grch37);
  EXPECT_EQ(assembly_of("##reference=human_g1k_v37.fasta\n"), Assembly::grch37);
}

TEST(VcfHeader, PlaceholdersHashesAndTheMitochondrionAreNoEvidence) {
  for (const char* header : {"##contig=<ID=1>\n", "##contig=<ID=1,length=2147483645>\n",
                             "##contig=<ID=MT,length=16569>\n", "##contig=<ID=GL000193.1,length=189789>\n",
                             "##reference=/work/5b37e1/HG19240/genome.fa\n", "##reference=hg19ToHg38.fa\n"}) {
    EXPECT_THAT(error_of(header), HasSubstr("--assembly GRCh38")) << header;
    EXPECT_EQ(assembly_of(header, Assembly::grch37), Assembly::grch37) << header;
  }
}

TEST(VcfHeader, AnotherBuildIsRefusedWhateverTheUserStates) {
  for (const char* header : {"##reference=human_b36_both.fasta\n", "##contig=<ID=1,length=247249719>\n",
                             "##contig=<ID=chr1,length=248387328>\n", "##contig=<ID=NC_000001.9>\n"}) {
    EXPECT_THAT(error_of(header), AllOf(HasSubstr("line 1"), HasSubstr("neither GRCh38 nor GRCh37")));
    EXPECT_THAT(error_of(header, Assembly::grch37), HasSubstr("neither GRCh38 nor GRCh37"));
  }
}

TEST(VcfHeader, ConflictsAreRefused) {
  const std::string grch38 = "##contig=<ID=1,length=248956422>\n";
  EXPECT_THAT(error_of(grch38 + "##contig=<ID=2,length=243199373>\n"), HasSubstr("conflict"));
  EXPECT_THAT(error_of(grch38 + "##reference=hg19\n"), HasSubstr("conflict"));
  EXPECT_THAT(error_of(grch38, Assembly::grch37), HasSubstr("conflict"));
  EXPECT_THAT(error_of("##reference=GRCh38\n", Assembly::grch37), HasSubstr("conflict"));
}

TEST(VcfHeader, TheFlagAndTheContigLinesTogetherOverruleAStaleReferenceLine) {
  EXPECT_EQ(assembly_of("##contig=<ID=1,length=248956422>\n##reference=hg19\n", Assembly::grch38),
            Assembly::grch38);
}

TEST(VcfHeader, UcscHg19HasAnotherMitochondrion) {
  const auto is_rcrs = [](std::string_view header, std::string_view contig) {
    return find_genome(header, "in.vcf", {}).is_rcrs(contig);
  };
  const std::string both = "##contig=<ID=chrM,length=16571>\n##contig=<ID=chrMT,length=16569>\n";
  EXPECT_FALSE(is_rcrs(both, "chrM"));
  EXPECT_TRUE(is_rcrs(both, "chrMT"));
  EXPECT_FALSE(is_rcrs("##reference=GRCh37\n", "chrM"));
  EXPECT_TRUE(is_rcrs("##reference=GRCh37\n", "MT"));
  EXPECT_TRUE(is_rcrs("##reference=hg19\n##contig=<ID=chrM,length=16569>\n", "chrM"));
  EXPECT_TRUE(is_rcrs("##reference=hg38\n", "chrM"));
}

}  // namespace
}  // namespace metarnn::test
