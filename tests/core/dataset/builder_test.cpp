#include "core/dataset/builder.h"

#include <cmath>

#include "core/io/dataset_file.h"
#include "core/io/ingest.h"
#include "core/text.h"
#include "tests/support/tiny_gene.h"

namespace metarnn::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

std::string spelled(const Dataset& dataset) {
  std::vector<std::string> texts;
  texts.reserve(dataset.size());
  for (const Variant& variant : dataset.variants) texts.push_back(variant.text());
  return join(texts, " ");
}

// The first feature of each row in its own units, and 0 for a masked row.
std::vector<float> scores(const Dataset& dataset, size_t window) {
  std::vector<float> values;
  for (size_t row = 0; row < dataset.windows.rows; ++row) {
    const float value = dataset.windows.row(window, row)[0] * dataset.preprocessing.scale[0] +
                        dataset.preprocessing.center[0];
    values.push_back(dataset.windows.live(window, row) ? value : 0);
  }
  return values;
}

auto are(const std::vector<float>& expected) {
  return Pointwise(FloatNear(0.01F), expected);
}

// The parameter is the rows in a block.
class DatasetBuilder : public testing::TestWithParam<size_t> {
 protected:
  BuiltDataset build(const std::string& rows, LabelOptions options = {}) const {
    options.labels = folder_.write("labels.csv", "chr,pos,ref,alt,label\n" + rows);
    return build_dataset(store_, store_.fit_preprocessing(), options);
  }
  std::string error_of(const std::string& rows, const LabelOptions& options = {}) const {
    return input_error([&] { build(rows, options); });
  }
  Dataset windows_of(const char* variant, TranscriptRule rule) const {
    return build_dataset(store_, store_.fit_preprocessing(),
                         VariantList{.labels = {{*parse_variant(variant)}}}, {.transcripts = rule})
        .dataset;
  }

  Scratch folder_;
  Store store_{tiny_gene_store(folder_, GetParam())};
};

INSTANTIATE_TEST_SUITE_P(Blocks, DatasetBuilder, testing::Values(4, 1000));

TEST_P(DatasetBuilder, AWindowIsThreeCodonsOfTheCanonicalTranscriptAcrossItsIntron) {
  const Dataset dataset = build("1,107,A,T,1\n1,101,A,G,0\n").dataset;
  ASSERT_EQ(spelled(dataset), "1:101:A:G 1:107:A:T");
  EXPECT_THAT(dataset.labels, ElementsAre(0, 1));
  // A context row is the position plus 3, but plus 1.5 at 104, whose stop is not averaged.
  EXPECT_THAT(scores(dataset, 0), are({0, 0, 0, 0, 0, 104, 105, 106, 105.5, 108, 109}));
  EXPECT_THAT(scores(dataset, 1), are({0, 0, 105.5, 108, 109, 113, 204, 205, 206, 207, 208}));
  EXPECT_THAT(dataset.transcripts, ElementsAre("TA", "TA"));
  EXPECT_THAT(dataset.genes, ElementsAre("GENE1", "GENE1"));
  EXPECT_THAT(dataset.protein_changes, ElementsAre("K1R", "K3R"));
  EXPECT_THAT(dataset.comparisons, are({0.25, 0.25}));
  EXPECT_EQ(dataset.codons[0].position.one_based(), 102);
  EXPECT_EQ(dataset.codons[1].position.one_based(), 201);
}

TEST_P(DatasetBuilder, EachTranscriptGetsItsOwnWindowOnRequest) {
  const Dataset dataset = windows_of("1:107:A:T", TranscriptRule::all);
  ASSERT_THAT(dataset.transcripts, ElementsAre("TA", "TB"));
  EXPECT_THAT(dataset.variant_starts(), ElementsAre(0, 2));
  EXPECT_THAT(scores(dataset, 1), are({0, 0, 105.5, 108, 109, 113, 304, 305, 306, 307, 308}));
  // The two windows of 101 are the same, but their comparison values are not.
  EXPECT_THAT(windows_of("1:101:A:T", TranscriptRule::max).comparisons, are({0.25, 0.75}));
}

TEST_P(DatasetBuilder, EveryLabelThatGivesNoExampleIsCountedByReason) {
  const BuiltDataset built = build(
      "1,101,A,C,1\n1,101,A,C,1\n1,102,A,C,0\n1,103,A,C,0\n1,103,A,C,1\n1,104,A,T,1\n1,150,A,C,1\n2,5,A,C,0\n"
      "1,105,G,C,1\n1,201,AAAA,A,1\n");
  EXPECT_EQ(spelled(built.dataset), "1:101:A:C 1:102:A:C");
  EXPECT_EQ(built.counts["skipped: repeat of an earlier allele"], 1U);
  EXPECT_EQ(built.counts["skipped: labelled both pathogenic and benign"], 2U);
  EXPECT_EQ(built.counts["skipped: not a missense allele of the store"], 3U);
  EXPECT_EQ(built.counts["skipped: REF is not the store's"], 1U);
  EXPECT_EQ(built.counts["skipped: not an SNV"], 1U);
}

TEST_P(DatasetBuilder, LabelsOnTheOtherAssemblyNeedItNamed) {
  const std::string rows = "1,1101,A,C,1\n1,1201,A,C,0\n1,1305,A,G,0\n";
  EXPECT_EQ(spelled(build(rows, {.assembly = Assembly::grch37}).dataset), "1:101:A:C 1:201:A:C 1:305:A:G");
  EXPECT_THAT(error_of(rows), HasSubstr("--assembly GRCh37"));
  EXPECT_THAT(error_of(rows + "1,102,A,C,1\n1,103,A,C,0\n"), HasSubstr("3 others match on GRCh37"));
}

TEST_P(DatasetBuilder, ManyWrongRefsOrAPositionPastTheChromosomeAreAnError) {
  const std::string sound = "1,101,A,C,1\n1,102,A,C,0\n";
  EXPECT_THAT(error_of(sound + "1,103,G,C,1\n1,104,G,C,1\n1,105,T,C,1\n"), HasSubstr("3 of 5"));
  EXPECT_THAT(error_of(sound + "1,249000000,G,C,1\n"), HasSubstr("beyond the end"));
}

TEST_P(DatasetBuilder, ExclusionDropsAnOlderReleasesVariantsOnEitherAssembly) {
  const std::string rows = "1,101,A,C,1\n1,101,A,G,1\n1,102,A,C,0\n1,103,A,C,0\n";
  const Path vcf = folder_.write("old.vcf",
                                 "##fileformat=VCFv4.1\n##reference=GRCh37\n"
                                 "1\t1101\t.\tA\tC\t.\t.\tCLNSIG=Uncertain_significance\n");
  const Path list = folder_.write("list.tsv", "chr\tpos\tref\talt\n1\t103\tA\tC\n");
  EXPECT_EQ(spelled(build(rows, {.exclude = {vcf, list}}).dataset), "1:101:A:G 1:102:A:C");
  const Path wrong = folder_.write("wrong.csv", "chr,pos,ref,alt\n1,1101,A,C\n1,1102,A,C\n1,1103,A,C\n");
  EXPECT_THAT(error_of(rows, {.exclude = {wrong}}), HasSubstr("wrong.csv: was read as GRCh38"));
}

TEST_P(DatasetBuilder, FrequencyRulesUseTheHighestColumnAndCountGnomadOnce) {
  const std::string rows = "1,101,A,C,0\n1,102,A,C,0\n1,103,A,C,0\n1,105,A,C,1\n";
  EXPECT_EQ(spelled(build(rows, {.frequency = {0.01}}).dataset), "1:101:A:C 1:103:A:C 1:105:A:C");
  EXPECT_EQ(spelled(build(rows, {.frequency = {0.005}}).dataset), "1:103:A:C 1:105:A:C");
  EXPECT_EQ(spelled(build(rows, {.frequency = {.paper_rule = true}}).dataset),
            "1:102:A:C 1:103:A:C 1:105:A:C");
}

TEST_P(DatasetBuilder, LabelsOfOneClassAreRefused) {
  EXPECT_THAT(error_of("1,101,A,C,1\n1,150,A,C,0\n"), HasSubstr("1 pathogenic and 0 benign"));
}

TEST_P(DatasetBuilder, AFileGivesBackTheDatasetAndAnySubsetOfItsFeatures) {
  const BuiltDataset built = build("1,107,A,T,1\n1,101,A,C,0\n");
  write_dataset(folder_ / "data.h5", built.dataset, built.provenance);
  const Dataset read = read_dataset(Path(folder_ / "data.h5"));
  EXPECT_EQ(spelled(read), "1:101:A:C 1:107:A:T");
  EXPECT_EQ(read.windows.x, built.dataset.windows.x);
  EXPECT_TRUE(read.codons == built.dataset.codons && read.columns == built.dataset.columns);
  EXPECT_THAT(read.frequencies, Pointwise(FloatNear(1e-5F), {0.01F, 0.0F}));

  const Preprocessing exac = read.preprocessing.select(std::vector<size_t>{3});
  const Windows windows = prepare_windows(read, exac);
  EXPECT_NEAR(windows.row(0, kSnvCenterRow)[0] * exac.scale[0] + exac.center[0], std::log10(0.002001), 1e-3);
}

TEST(DatasetOfAPlainTable, HasTheCentreRowAloneAndFollowsAnInvertedLift) {
  const Scratch folder;
  const std::string features = folder.write("f.yaml", "features: {name: s, range: [0, 10], damaging: high}");
  const std::string table = folder.write(
      "t.csv", "chr,pos(1-based),hg19_pos,ref,alt,s\n1,10,502,A,C,1\n1,11,501,G,T,2\n1,12,500,A,G,3\n");
  ingest({read_feature_file(features), {table}, folder / "s.h5"});
  const Store store(folder / "s.h5");
  LabelOptions labels{folder.write("l.csv", "hg19_chr,hg19_pos,ref,alt,label\n1,501,C,A,1\n1,500,T,C,0\n")};
  const Dataset dataset = build_dataset(store, store.fit_preprocessing(), labels).dataset;
  ASSERT_EQ(spelled(dataset), "1:11:G:T 1:12:A:G");
  EXPECT_THAT(scores(dataset, 0), are({0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0}));
  labels.frequency.highest = 0.01;
  EXPECT_THAT(input_error([&] { build_dataset(store, {}, labels); }), HasSubstr("no frequency column"));
}

TEST(DatasetOfAPlainTable, ASmallJoinNeedsItsAssemblyNamed) {
  const Scratch folder;
  const std::string features = folder.write("f.yaml", "assembly: hg19\nfeatures: {name: s, frequency: true}");
  const std::string table = folder.write("t.csv", "chr,pos,ref,alt,s\n1,1,A,C,0\n1,2,A,C,0\n");
  ingest({read_feature_file(features), {table}, folder / "s.h5"});
  const Store store(folder / "s.h5");
  std::string rows = "chr,pos,ref,alt,label\n";
  for (int position = 1; position <= 100; ++position) {
    rows += "1," + std::to_string(position) + (position == 1 ? ",A,C,1\n" : ",A,C,0\n");
  }
  LabelOptions labels{folder.write("l.csv", rows)};
  EXPECT_THAT(input_error([&] { build_dataset(store, {}, labels); }), HasSubstr("only 2 of its 100"));
  labels.assembly = Assembly::grch37;
  EXPECT_EQ(build_dataset(store, {}, labels).dataset.size(), 2U);
}

}  // namespace
}  // namespace metarnn::test
