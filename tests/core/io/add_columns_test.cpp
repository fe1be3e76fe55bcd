#include "core/io/add_columns.h"

#include "core/dataset/builder.h"
#include "simulate/files.h"
#include "tests/support/tiny_gene.h"

namespace metarnn::test {
namespace {

using testing::HasSubstr;

constexpr const char* kMine =
    "features: {name: mine, range: [0, 10], damaging: low}\n"
    "comparisons: {name: mine, range: [0, 10], damaging: low}\n";

class AddColumns : public testing::Test {
 protected:
  Tally add(const std::string& table, std::optional<Assembly> assembly = Assembly::grch38,
            std::optional<JoinKey> key = {}, const std::string& features = kMine) const {
    return add_columns({store_, folder_.write("mine.csv", table), folder_ / "out.h5",
                        read_feature_file(folder_.write("mine.yaml", features)), key, assembly});
  }

  // The new feature's value, which the new comparison must share; -1 where it is missing.
  double mine(const char* variant) const {
    const Dataset dataset =
        build_dataset(Store(folder_ / "out.h5"), {}, VariantList{.labels = {{*parse_variant(variant)}}})
            .dataset;
    const double value = dataset.columns.back().value(dataset.alleles(0, kSnvCenterRow).back()).value_or(-1);
    EXPECT_NEAR(std::fmax(dataset.comparisons.back(), -1), value, 1e-6);
    return std::round(value * 100) / 100;
  }

  Scratch folder_;
  std::string store_ = tiny_gene_store(folder_, 10);
};

TEST_F(AddColumns, JoinsByAlleleAndReportsCoverage) {
  const Tally counts =
      add("chr,pos,ref,alt,mine\n1,305,A,G,7\n1,101,A,C,4\n1,101,A,C,2.5\n1,150,A,C,1\n1,102,AT,A,1\n");
  EXPECT_EQ(mine("1:101:A:C"), 2.5);  // the more damaging of its two rows
  EXPECT_EQ(mine("1:101:A:G"), -1);
  EXPECT_EQ(mine("1:305:A:G"), 7);
  EXPECT_EQ(counts["with the feature mine (4.0%)"], 2U);  // of 17 bases with 3 alleles each, less one stop
  EXPECT_EQ(counts["table rows skipped: not in the store"], 1U);
  EXPECT_EQ(counts["table rows skipped: not a single-base change"], 1U);
}

TEST_F(AddColumns, JoinsByPositionFromTheOtherAssembly) {
  add("hg19_chr;hg19_pos;mine\n1;1202;0,5\n", std::nullopt);
  EXPECT_EQ(mine("1:202:A:C"), 0.5);
  EXPECT_EQ(mine("1:202:A:T"), 0.5);
  EXPECT_EQ(mine("1:203:A:T"), -1);
}

TEST_F(AddColumns, JoinsByGeneInAnyLetterCase) {
  EXPECT_EQ(add("Gene,mine\nOTHER,1\ngene1,9\n", std::nullopt)["with the feature mine (100.0%)"], 50U);
  EXPECT_EQ(mine("1:305:A:G"), 9);
}

TEST_F(AddColumns, RepeatedPositionsAreMergedOnlyOnRequest) {
  const std::string table = "chr,pos,ref,mutant,mine\n1,101,A,C,3\n1,101,A,G,2\n";
  EXPECT_THAT(input_error([&] { add(table); }), HasSubstr("--by position"));
  add(table, Assembly::grch38, JoinKey::position);
  EXPECT_EQ(mine("1:101:A:T"), 2);
}

TEST_F(AddColumns, RefusesWhatWouldGiveWrongOrNoValuesAndWritesNothing) {
  const auto error_of = [&](auto... arguments) { return input_error([&] { add(arguments...); }); };
  EXPECT_THAT(error_of("chr,pos,mine\n1,101,1\n", std::nullopt), HasSubstr("--assembly"));
  EXPECT_THAT(error_of("chr,hg19_pos,mine\n1,1101,1\n"), HasSubstr("do not agree"));
  EXPECT_THAT(error_of("chr,start,mine\n1,101,1\n"), HasSubstr("from 0 or from 1"));
  EXPECT_THAT(error_of("chr,pos,mine\n1,1101,1\n"), HasSubstr("none of its rows"));
  EXPECT_THAT(error_of("chr,pos,ref,alt,mine\n1,101,A,C,1\n1,102,G,C,1\n1,103,G,C,1\n1,104,T,C,1\n"),
              HasSubstr("3 of 4"));
  EXPECT_THAT(error_of("gene,mine\nGENE1,11\n"), HasSubstr("line 2"));
  EXPECT_THAT(
      error_of("gene,ExAC\nGENE1,0\n", std::nullopt, std::nullopt, "features: {name: ExAC, frequency: true}"),
      HasSubstr("already has"));
  EXPECT_THAT(folder_.files(), testing::Not(testing::Contains(HasSubstr("out.h5"))));
}

TEST_F(AddColumns, LeavesEveryWindowAndLiftOfAnAwkwardGenomeAsItWas) {
  store_ = folder_ / "simulated.h5";
  simulate::write_store(simulate::Genome({.variants = 6000, .seed = 3, .awkward = true}), store_, 700);
  const Store before(store_);
  VariantList all;
  Block block;
  for (size_t index = 0; index < before.blocks().size(); ++index) {
    before.read_block(index, block);
    for (const Row& row : block.rows) {
      all.labels.push_back({{{block.contig, row.position}, {letter(row.ref)}, {letter(row.alt)}}});
    }
  }
  add("gene,mine\n" + before.transcripts(block.contig)[0].gene + ",1\n");
  const Store after(folder_ / "out.h5");

  const Preprocessing preprocessing = before.fit_preprocessing();
  const Dataset old = build_dataset(before, preprocessing, all, {.transcripts = TranscriptRule::all}).dataset;
  const Dataset now = build_dataset(after, preprocessing, all, {.transcripts = TranscriptRule::all}).dataset;
  ASSERT_GT(old.size(), 6000U);
  EXPECT_TRUE(now.windows.x == old.windows.x && now.windows.mask == old.windows.mask);
  EXPECT_TRUE(now.transcripts == old.transcripts && now.protein_changes == old.protein_changes);
  EXPECT_TRUE(std::ranges::equal(after.lift().segments(), before.lift().segments()));
  const size_t width = old.comparison_columns.size();
  size_t changed = 0;
  for (size_t i = 0; i < old.comparisons.size(); ++i) {
    changed += std::fmax(old.comparisons[i], -1) != std::fmax(now.comparisons[i + i / width], -1) ? 1 : 0;
  }
  EXPECT_EQ(changed, 0U);
}

}  // namespace
}  // namespace metarnn::test
