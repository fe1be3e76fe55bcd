#include "train/recipe.h"

#include "tests/support/files.h"
#include "train/recipe_search.h"
#include "train/recipe_space.h"

namespace metarnn::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Dataset four_features(VariantKind kind = VariantKind::snv) {
  Dataset dataset{kind};
  dataset.preprocessing.features = {"SIFT_score", "ClinPred_score", "CADD_raw", "gnomAD: AF"};
  dataset.preprocessing.uses_frequency = {0, 1, 0, 1};
  dataset.preprocessing.informative = {1, 1, 1, 1};
  return dataset;
}

Recipe recipe_of(std::string_view yaml) {
  return read_recipe(Config::parse(yaml, "config.yaml"), four_features());
}

Recipe shipped(const std::string& name, VariantKind kind = VariantKind::snv) {
  return read_recipe(Config::load(source_file("configs/" + name)), four_features(kind));
}

TEST(Recipe, SnvConfigIsThePublishedShapeAndTheDefaults) {
  const Recipe recipe = shipped("snv.yaml");
  EXPECT_EQ(recipe.shape.text(), "BiGRU(16), sigmoid");
  EXPECT_EQ(recipe_yaml(recipe, four_features()), recipe_yaml(recipe_of(""), four_features()));
}

TEST(Recipe, ClinicalConfigDropsWhateverUsesFrequencyAndHoldsOutAQuarter) {
  const Recipe recipe = shipped("clinical.yaml");
  EXPECT_THAT(recipe.features, ElementsAre(0, 2));
  EXPECT_EQ(recipe.holdout, 0.25);
}

TEST(Recipe, PaperConfigsSearchThePublishedSpaceFromThePublishedShapes) {
  const Recipe snv = shipped("paper/snv.yaml");
  const Recipe indel = shipped("paper/indel.yaml", VariantKind::indel);
  EXPECT_EQ(with_candidate(snv, *snv.search->first).shape.text(), "BiGRU(16), sigmoid");
  EXPECT_EQ(with_candidate(indel, *indel.search->first).shape.text(), "BiGRU(16), BiGRU(128), sigmoid");
  for (const Recipe& recipe : {snv, indel, recipe_of("search: {trials: 5}")}) {
    const SearchSpace& space = recipe.search->space;
    const Recipe least = with_candidate(recipe, from_unit_cube(space, std::vector<double>(space.size(), 0)));
    const Recipe most = with_candidate(recipe, from_unit_cube(space, std::vector<double>(space.size(), 1)));
    EXPECT_EQ(least.shape.text(), "BiGRU(16), sigmoid");
    EXPECT_THAT(most.shape.gru, ElementsAre(128, 128, 128));
    EXPECT_THAT(most.shape.dense, ElementsAre(128, 128, 128));
    EXPECT_THAT((std::vector{least.dropout, most.dropout}), ElementsAre(0.1, 0.5));
    EXPECT_THAT((std::vector{least.schedule.learning_rate, most.schedule.learning_rate}),
                ElementsAre(1e-5, 1e-2));
  }
}

TEST(Recipe, AnEmptySearchSectionSearchesAndFalseDoesNot) {
  EXPECT_TRUE(recipe_of("search:").search);
  EXPECT_TRUE(recipe_of("search: yes").search);
  EXPECT_FALSE(recipe_of("search: false").search);
}

TEST(Recipe, ASearchLeavesAloneWhatItsSpaceDoesNotName) {
  const Recipe recipe = recipe_of(
      "model: {gru: [8, 24], dense: [5], dropout: 0.2}\nsearch: {space: {gru_layers: {min: 1, max: 3}}}");
  const Recipe deepest = with_candidate(recipe, {3});
  EXPECT_EQ(deepest.shape.text(), "BiGRU(8), BiGRU(24), BiGRU(24), dense(5), sigmoid");
  EXPECT_EQ(deepest.dropout, 0.2);
}

TEST(Recipe, ItsYamlReadsBackAsItself) {
  const Recipe recipe = recipe_of(
      "features: ['gnomAD: AF', CADD_raw, SIFT_score]\nexclude_features: CADD_raw\nsplit: Gene\ncontext: no\n"
      "training: {batch_size: 64, learning_rate: 1e-4}");
  const Recipe again = recipe_of(recipe_yaml(recipe, four_features()));
  EXPECT_THAT(again.features, ElementsAre(3, 0));
  EXPECT_EQ(again.split, SplitBy::gene);
  EXPECT_FALSE(again.context);
  EXPECT_EQ(again.schedule.batch_size, 64U);
  EXPECT_EQ(again.schedule.learning_rate, 1e-4);
}

TEST(Recipe, MistakesAreNamed) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"seed: 1\nmodel: {dropuot: 0.1}", "line 2: unknown key 'model.dropuot'. Did you mean 'dropout'?"},
      {"features: [CADD_rw]", "Did you mean 'CADD_raw'?"},
      {"features: [CADD_raw, CADD_raw]", "twice"},
      {"frequency: false\nfeatures: [ClinPred_score]", "uses allele frequency"},
      {"frequency: false\nexclude_features: [SIFT_score, CADD_raw]", "leaves no feature"},
      {"kind: indel", "the dataset's is snv"},
      {"split: exon", "codon, variant or gene"},
      {"holdout: 25", "from 0 to 0.9"},
      {"model: {gru: []}", "1 to 8 layers"},
      {"model: {gru: [4096]}", "from 1 to 1024"},
      {"search: {trials: 501}", "from 1 to 500"},
      {"search: {space: {dropout: [0.1, 0.5]}}", "must be a range"},
      {"search: {space: {dropout: {min: 0.5, max: 0.1}}}", "from 0.5 to 0.9"},
      {"search: {space: {l2: {min: 0, max: 9, scale: log}}}", "a min above 0"},
      {"search: {space: {}}", "varies nothing"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(input_error([&] { recipe_of(mistake.first); }), HasSubstr(mistake.second));
  }
}

TEST(Recipe, ATrialLogIsSharedOnlyBySearchesWithTheSameTrials) {
  const auto log_name = [](std::string_view yaml, std::string_view checksum = "a") {
    return trial_log_name(recipe_of(yaml), four_features(), checksum);
  };
  const std::string base = log_name("search: {trials: 5}");
  EXPECT_EQ(base, log_name("search: {trials: 9}\nmodel: {ensemble: 3}"));
  EXPECT_NE(base, log_name("search: {trials: 5}", "b"));
  EXPECT_NE(base, log_name("search: {trials: 5}\nseed: 2"));
  EXPECT_NE(base, log_name("search: {trials: 5}\nfrequency: false"));
  EXPECT_NE(base, log_name("search: {space: {dropout: {min: 0, max: 0.5}}}"));
}

TEST(Recipe, ScoringCostCountsTheStepsThatAreNeeded) {
  // Ten steps of 48 x (28 + 16), and the output.
  EXPECT_EQ(scoring_cost({VariantKind::snv, 28, {16}}, 9), 21'152);
  // Eighteen steps of 6 x (3 + 2), a layer of 4 x 5, and the output.
  EXPECT_EQ(scoring_cost({VariantKind::indel, 3, {2}, {5}}, 9), 565);
}

}  // namespace
}  // namespace metarnn::test
