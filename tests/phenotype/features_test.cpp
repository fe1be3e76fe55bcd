#include "phenotype/features.h"

#include "core/io/table_reader.h"
#include "phenotype/recipe.h"
#include "tests/support/files.h"

namespace metarnn::phenotype {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

PooledCalls pool_as_tb(const std::vector<std::string>& names, std::vector<SampleCalls> samples = {}) {
  VariantCalls calls{.file = "calls", .samples = std::move(samples)};
  for (const std::string& name : names) calls.variants.push_back({name});
  Tally counts;
  return pool_calls(calls, read_recipe(Config::load(test::source_file("configs/tb.yaml"))).pooling, counts);
}

TEST(Pooling, SpellingsOfAVariantAreOneAndReadyMadePoolsAreIgnored) {
  const PooledCalls calls =
      pool_as_tb({"SNP_P_100_C15T_promoter_fabG1-inhA", "eis_NC_snp", "SNP_P_100_C15T_promoter_fabG1"},
                 {{"a", {1, 2}, {0}}});
  EXPECT_THAT(calls.variants, ElementsAre(FieldsAre("SNP_P_100_CT", testing::_, "fabG1_NC_snp")));
  EXPECT_THAT(calls.samples, ElementsAre(FieldsAre("a", ElementsAre(0), ElementsAre())));
}

TEST(Pooling, GenesAndClassesAreFoundInAnyLetterCase) {
  EXPECT_EQ(pool_as_tb({"del_cf_5_d1a_KATG"}).variants.front().pool, "katG_F_indel");
}

TEST(Pooling, ANameOfAnotherStyleIsRefused) {
  EXPECT_THAT(test::input_error([] { pool_as_tb({"katG_S315T"}); }),
              testing::HasSubstr("'katG_S315T' is not"));
}

TEST(Pooling, TheMostSevereEffectDecidesAndASynonymousOneHasNoPool) {
  const VariantCalls calls{
      .variants = {{"1", {{"A", {"missense"}}, {"B", {"stop_gained"}}}}, {"2", {{"A", {"synonymous"}}}}},
      .from_vcf = true};
  Tally counts;
  EXPECT_THAT(pool_calls(calls, read_recipe(Config::parse("seed: 1", "")).pooling, counts).variants,
              ElementsAre(FieldsAre("1", "1", "B_loss_of_function"), FieldsAre("2", "2", "")));
}

// Between genes the authors' pools follow each spelling, so only the class is compared there.
TEST(Pooling, EveryRareVariantGoesWhereTheAuthorsPutIt) {
  SKIP_WITHOUT_REFERENCE_DATA();
  TableReader table(test::reference_file("tb/features.tsv.gz"));
  std::vector<std::string> names;
  std::map<std::string, std::string> published;
  while (table.next()) {
    if (table.cell(5) != "NA") published[names.emplace_back(table.cell(0))] = table.cell(5);
  }
  const PooledCalls calls = pool_as_tb(names);
  ASSERT_EQ(calls.variants.size(), 6342U - 166);
  for (const PooledVariant& variant : calls.variants) {
    const std::string& pool = published.at(variant.name);
    const size_t noncoding = pool.find("_NC_");
    ASSERT_THAT(variant.pool, testing::EndsWith(pool.substr(noncoding == std::string::npos ? 0 : noncoding)))
        << variant.name;
  }
}

class ChosenFeatures : public testing::Test {
 protected:
  const PooledCalls calls{
      .variants = {{"a", "a", "G"}, {"b", "b", "G"}, {"c", "c", "G"}, {"d", "d", "H"}},
      .samples = {{"0", {0, 1}}, {"1", {0}}, {"2", {}}, {"3", {}, {0, 1}}, {"4", {1, 2, 3}}}};
  const std::vector<uint32_t> training{0, 1, 2, 3};
};

TEST_F(ChosenFeatures, ComeFromTheTrainingSamplesAlone) {
  const Features features = choose_features(calls, training, {.min_carriers = 2});
  EXPECT_THAT(features.names, ElementsAre("a"));
  EXPECT_THAT(features.pools, ElementsAre("G"));
  EXPECT_THAT(choose_features(calls, all_samples(5), {.min_carriers = 2}).names, ElementsAre("a", "b"));
}

TEST_F(ChosenFeatures, AnUncalledVariantIsItsMeanAndAddsNothingToAPool) {
  const Features features = choose_features(calls, training, {.min_carriers = 2});
  EXPECT_THAT(Encoder(features, calls).row(calls.samples[3]),
              ElementsAre(FieldsAre(0, testing::FloatEq(2.0F / 3))));
}

TEST_F(ChosenFeatures, NewVariantsJoinTheirPoolWhichCountsOnce) {
  const Features features = choose_features(calls, training, {.min_carriers = 2});
  EXPECT_THAT(Encoder(features, calls).row(calls.samples[4]), ElementsAre(FieldsAre(1, 1)));
}

}  // namespace
}  // namespace metarnn::phenotype
