#include "core/io/variant_call_file.h"

#include <algorithm>
#include <set>

#include "core/io/sample_table.h"
#include "core/text.h"
#include "tests/support/files.h"

namespace metarnn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

VariantCalls read_calls(std::string_view text) {
  const test::Scratch scratch;
  Provenance provenance;
  Tally counts;
  return read_variant_calls(scratch.write("calls", text), provenance, counts);
}

// "sample: carried ?uncalled"
std::vector<std::string> samples_of(const VariantCalls& calls) {
  std::vector<std::string> lines;
  for (const SampleCalls& sample : calls.samples) {
    std::string& line = lines.emplace_back(sample.name + ":");
    for (const uint32_t variant : std::set(sample.carried.begin(), sample.carried.end())) {
      line += " " + calls.variants[variant].name;
    }
    for (const uint32_t variant : sample.uncalled) line += " ?" + calls.variants[variant].name;
  }
  return lines;
}

std::vector<std::string> effects_of(const VariantCalls& calls) {
  std::vector<std::string> lines;
  for (const CalledVariant& variant : calls.variants) {
    std::string& line = lines.emplace_back(variant.name);
    for (const GeneEffect& effect : variant.effects)
      line += " " + effect.gene + " " + join(effect.terms, " ");
  }
  return lines;
}

std::string vcf(const std::string& tag, std::string records) {
  records.insert(0, "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b\n");
  std::ranges::replace(records, ' ', '\t');
  return "##fileformat=VCFv4.2\n##INFO=<ID=" + tag + ",Number=.,Type=String,Description=\"\">\n" + records;
}

TEST(VariantCallFile, AMatrixAndAListSayTheSame) {
  const auto expected = ElementsAre("a: x ?y", "b: x y", "c:");
  EXPECT_THAT(samples_of(read_calls("id\tx\ty\na\t1\tNA\nb\t2\t1\nc\t0\t0\n")), expected);
  EXPECT_THAT(
      samples_of(read_calls("\xef\xbb\xbf,Sample,x,y\r\n0,a,1.0,\r\n1,b,TRUE,1\r\n2,c,0.0,false\r\n")),
      expected);
  EXPECT_THAT(samples_of(read_calls("id,x,y,\na,1,NA,\nb,1,1,\nc,0,0,\n")), expected);
  EXPECT_THAT(samples_of(read_calls("Variant;Isolate;GT\nx;a;1\ny;b;1\nx;b;1\ny;a;NA\nx;c;0\n")), expected);
  EXPECT_THAT(samples_of(read_calls("sample\tvariant\na\tx\nc\tNA\n")), ElementsAre("a: x", "c:"));
}

TEST(VariantCallFile, AListMayGiveGenesAndConsequences) {
  EXPECT_THAT(
      effects_of(read_calls("sample,variant,gene,consequence\na,x,G,missense_variant&splice_region_variant\n"
                            "b,x,G,missense_variant&splice_region_variant\nb,y,NA,NA\n")),
      ElementsAre("x G missense splice_region", "y"));
}

// The INFO fields are as bcftools 1.16 wrote them for a small gene.
TEST(VariantCallFile, EachAlleleGetsItsOwnConsequenceFromCsq) {
  const VariantCalls calls = read_calls(vcf("BCSQ", R"(c 5 . C T . . . GT 1 .
c 17 . A T,G . . BCSQ=stop_gained|katG|t1|protein_coding|+|3K>3*|17A>T,missense|katG|t1|protein_coding|+|3K>3E|17A>G GT 1 2
c 23 . C A . PASS BCSQ=missense|katG|t1|protein_coding|+|5Q>5R|23C>A+24A>G GT 0/0 0|1
c 24 . A G,* . . BCSQ=@23 GT 2 1/1
c 29 . GA G . . BCSQ=*frameshift|katG|t1|protein_coding|+|7DS*>7VH|29GA>G GT 0 0
c 40 . G A . LowQual . GT 1 1
c 55 . G A . . BCSQ=non_coding|rrs||rRNA GT 1 0
)"));
  EXPECT_THAT(effects_of(calls),
              ElementsAre("c:5:C:T", "c:17:A:T katG stop_gained SNP", "c:17:A:G katG missense SNP",
                          "c:23:C:A katG missense SNP", "c:24:A:G katG missense SNP",
                          "c:29:GA:G katG frameshift DEL", "c:40:G:A", "c:55:G:A rrs non_coding SNP"));
  EXPECT_THAT(samples_of(calls), ElementsAre("a: c:5:C:T c:17:A:T c:55:G:A ?c:40:G:A",
                                             "b: c:17:A:G c:23:C:A c:24:A:G ?c:5:C:T ?c:40:G:A"));
}

TEST(VariantCallFile, SnpEffsFirstEntryForAnAlleleCounts) {
  const VariantCalls calls =
      read_calls(vcf("ANN",
                     "c 9 . C T,CA . . ANN=CA|frameshift_variant|HIGH|gid|x,T|synonymous_variant|LOW|gid|x,"
                     "T|upstream_gene_variant|MODIFIER|parA|y GT 1 2\n"));
  EXPECT_THAT(effects_of(calls), ElementsAre("c:9:C:T gid synonymous SNP", "c:9:C:CA gid frameshift INS"));
}

TEST(VariantCallFile, WhatIsAmbiguousIsRefusedWithItsLine) {
  const auto error = [](std::string_view text) { return test::input_error([&] { read_calls(text); }); };
  EXPECT_THAT(error("sample,x\na,1\nb,0.5\n"), HasSubstr("line 3: x is '0.5'"));
  EXPECT_THAT(error("sample,x\na,1\na,0\n"), HasSubstr("line 3: sample 'a' has a second row"));
  EXPECT_THAT(error("a\tx\nb\ty\n"), HasSubstr("needs a header"));
  EXPECT_THAT(error("sample,x\n"), HasSubstr("has no samples"));
  EXPECT_THAT(error(vcf("DP", "c 9 . C T . . . GT 1 0\n")), HasSubstr("bcftools csq or SnpEff"));
  EXPECT_THAT(error(vcf("ANN", "c 9 . C T . . . GT 2 0\n")), HasSubstr("line 4"));
  EXPECT_THAT(error(vcf("ANN", "c 9 . C T . . . GT 1/1 ./.\n")), HasSubstr("bcftools merge -0"));
  EXPECT_THAT(error("sample,x,y\na,1,\nb,,1\n"), HasSubstr("Write 0"));
}

TEST(SampleTable, LabelsMayBeWordsOrMissing) {
  const test::Scratch scratch;
  Provenance provenance;
  const auto read = [&](std::string_view text) {
    return read_trait_table(scratch.write("labels", text), {"A", "B"}, AbsentTrait::refuse, {{"R"}, {"S"}},
                            provenance);
  };
  using enum TraitLabel;
  EXPECT_THAT(read("b,country,isolate,a\nr,Peru,x,0\n,Mali,y,Yes\nS,Mali,z,NA\n").labels,
              ElementsAre(ElementsAre(negative, positive), ElementsAre(positive, unknown),
                          ElementsAre(unknown, negative)));
  EXPECT_THAT(test::input_error([&] { read("id,A,B\nx,1,2\n"); }), HasSubstr("line 2: B is '2'"));
  EXPECT_THAT(test::input_error([&] { read("id,A,B\nx,1,-\n"); }), HasSubstr("line 2: B is '-'"));
  EXPECT_THAT(test::input_error([&] { read("id,A,B\nx,1,1\nx,0,0\n"); }), HasSubstr("second row"));
}

}  // namespace
}  // namespace metarnn
