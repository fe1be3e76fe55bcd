#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/genome/holdout.h"
#include "core/io/dataset_file.h"
#include "core/io/model_file.h"
#include "core/text.h"
#include "eval/metrics.h"
#include "tests/support/libtorch.h"
#include "tests/support/program.h"
#include "tests/support/reference.h"

namespace metarnn::test {
namespace {

using testing::HasSubstr;
using Arguments = std::vector<std::string>;

class Train : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_LIBTORCH(); }

  Dataset simulate(int labels = 400, const std::string& kind = "snv") {
    run_ok({"simulate", "--variants", std::to_string(labels * 25), "--missense-labels",
            std::to_string(labels), "--store", "-o", folder_.path()});
    run_ok({"dataset", "--store", folder_ / "store.h5", "--labels", folder_ / "clinvar.vcf.gz", "--kind",
            kind, "-o", data_});
    return read_dataset(Path(data_));
  }

  Arguments command(const Arguments& settings, const Arguments& more = {},
                    const std::string& config = "snv") {
    Arguments arguments{"train", config, "--data", data_, "-o", model_};
    for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
    arguments.insert(arguments.end(), more.begin(), more.end());
    return arguments;
  }

  Model train(const Arguments& settings, const Arguments& more = {}, const std::string& config = "snv") {
    said_ = run_ok(command(settings, more, config)).err;
    return read_model(model_);
  }

  double printed_auc() const {
    return parse_number(said_.substr(said_.find("Validation AUC ") + 15, 6)).value();
  }

  Scratch folder_;
  std::string data_ = folder_ / "data.h5";
  std::string model_ = folder_ / "model.h5";
  std::string said_;
};

TEST_F(Train, TheSameSeedGivesTheSameModelOnAnyNumberOfThreads) {
  simulate();
  const Arguments settings{"training.epochs=3", "model.ensemble=3"};
  const Model model = train(settings, {"--threads", "1"});
  EXPECT_EQ(train(settings, {"--threads", "3"}).checksum, model.checksum);
  ASSERT_EQ(model.members.size(), 3U);
  EXPECT_FALSE(model.members[0] == model.members[1]);
  EXPECT_FALSE(train({"training.epochs=3", "seed=2"}).members[0] == model.members[0]);
}

TEST_F(Train, ContextHelpsWhereLabelsDependOnItAndIsIgnoredByAModelTrainedWithout) {
  const Dataset dataset = simulate(2000);
  train({"frequency=false", "training.epochs=8"});
  const double with_context = printed_auc();
  const Model blind = train({"frequency=false", "training.epochs=8", "context=false"});
  EXPECT_GT(with_context, printed_auc() + 0.01);

  const Windows windows = prepare_windows(dataset, blind.preprocessing);
  for (size_t window = 0; window < 20; ++window) {
    reference::Window alone(kSnvWindowRows);
    const auto center = windows.row(window, kSnvCenterRow);
    alone[kSnvCenterRow].assign(center.begin(), center.end());
    EXPECT_NEAR(reference::score(blind.members, windows, window), reference::score(blind.members, alone),
                1e-9);
  }
}

TEST_F(Train, ClinicalConfigIsFrequencyFreeAndKeepsCodonsApart) {
  const Dataset dataset = simulate();
  const Model model = train({"training.epochs=1"}, {}, "clinical");
  EXPECT_EQ(model.preprocessing.size(), 23U);
  EXPECT_THAT(model.preprocessing.uses_frequency, testing::Each(0));
  EXPECT_EQ(model.holdout, 0.25);
  const auto held_out = [](Locus codon) { return is_held_out(codon, 0.25); };
  EXPECT_TRUE(std::ranges::none_of(model.codons, held_out));
  EXPECT_EQ(model.variants.size() + std::ranges::count_if(dataset.codons, held_out), dataset.size());
  std::map<Locus, uint8_t> sides;
  for (size_t i = 0; i < model.codons.size(); ++i) {
    EXPECT_EQ(sides.try_emplace(model.codons[i], model.validated[i]).first->second, model.validated[i]);
  }
  EXPECT_LT(sides.size(), model.codons.size());
}

TEST_F(Train, ARefitTrainsOnTheValidationSideTooButNeverOnTheHoldout) {
  simulate();
  const Model first = train({"training.epochs=2"}, {}, "clinical");
  const Model refitted = train({"training.epochs=2", "refit=true"}, {}, "clinical");
  EXPECT_TRUE(refitted.variants == first.variants);
  EXPECT_THAT(refitted.validated, testing::Each(0));
  EXPECT_FALSE(refitted.members == first.members);
}

TEST_F(Train, ASplitByGeneKeepsGenesApart) {
  const Dataset dataset = simulate(1000);
  const Model model = train({"training.epochs=1", "split=gene"});
  std::map<std::string, uint8_t> sides;
  for (size_t i = 0; i < model.variants.size(); ++i) {
    const size_t example = std::ranges::find(dataset.variants, model.variants[i]) - dataset.variants.begin();
    EXPECT_EQ(sides.try_emplace(dataset.genes.at(example), model.validated[i]).first->second,
              model.validated[i]);
  }
}

TEST_F(Train, AnIndelModelLearns) {
  simulate(1000, "indel");
  const Model model = train({"training.epochs=5", "model.gru=[8, 8]"}, {}, "indel");
  EXPECT_EQ(model.shape().kind, VariantKind::indel);
  EXPECT_GT(printed_auc(), 0.7);
}

TEST_F(Train, LabelsThatSayNothingScoreAHalfWhateverTheClassBalance) {
  Dataset dataset = simulate(1000);
  for (size_t i = 0; i < dataset.size(); ++i) dataset.labels[i] = i % 10 == 0 ? 1 : 0;
  write_dataset(data_, dataset, {});
  const Model model = train({"training.l2=1000", "training.epochs=20"});
  EXPECT_NEAR(reference::score(model.members, dataset.windows, 0), 0.5, 0.05);
  EXPECT_THAT(said_, HasSubstr("no better than chance"));
}

TEST_F(Train, APerfectModelIsNotCalledChanceForLackOfAnInterval) {
  Dataset dataset = simulate(300);
  std::vector<size_t> clear;
  for (size_t i = 0; i < dataset.size(); ++i) {
    const float value = dataset.windows.row(i, kSnvCenterRow)[12];
    dataset.labels[i] = value > 0 ? 1 : 0;
    if (std::abs(value) > 0.8) clear.push_back(i);
  }
  write_dataset(data_, dataset.select(clear), {});
  train({"training.epochs=30", "context=false", "features=[" + dataset.columns[12].name + "]"});
  EXPECT_THAT(said_, HasSubstr("Validation AUC 1.0000\n"));
  EXPECT_THAT(said_, testing::Not(HasSubstr("no better than chance")));
}

TEST_F(Train, ASearchResumesAndItsModelsConfigRepeatsTheWinner) {
  simulate();
  Arguments settings{"training.epochs=3", "search.trials=3",
                     "search.space={gru_layers: {min: 1, max: 2}, gru_units: {min: 4, max: 16, step: 4}}"};
  train(settings);
  settings[1] = "search.trials=6";
  const Model model = train(settings);
  EXPECT_THAT(said_, testing::AllOf(HasSubstr("Resuming with 3 trials"), HasSubstr("Trial 6/6"),
                                    testing::Not(HasSubstr("Trial 3/6"))));
  EXPECT_THAT(read_text(folder_ / "model.report/report.html"),
              testing::AllOf(HasSubstr("Learning curves"), HasSubstr("Search curve"), HasSubstr("ROC")));

  std::set<std::string> losses;
  for (size_t at = said_.find(": loss "); at != std::string::npos; at = said_.find(": loss ", at + 1)) {
    losses.insert(said_.substr(at + 7, 7));
  }
  EXPECT_LE(said_.substr(said_.find("validation log loss ") + 20, 7), *losses.begin());
  EXPECT_EQ(train({}, {}, folder_.write("winner.yaml", model.config)).checksum, model.checksum);
}

TEST_F(Train, RefusesBadInputAndLeavesNoOutput) {
  Dataset dataset = simulate();
  EXPECT_TRUE(is_refused(command({"training.epoch=3"}), folder_, {"unknown key", "Did you mean 'epochs'"}));
  EXPECT_TRUE(is_refused(command({}, {"--device", "cuda:0,1"}), folder_, {"one GPU at most"}));
  EXPECT_TRUE(is_refused(command({}, {"--device", "cuda:99"}), folder_, {"--device cpu"}));
  EXPECT_TRUE(is_refused(command({}, {"--report", folder_ / "store.h5"}), folder_, {"needs a folder"}));
  EXPECT_TRUE(is_refused({"train", "snv", "--data", folder_ / "store.h5", "-o", model_}, folder_,
                         {"store.h5: is a metarnn store"}));
  std::ranges::fill(dataset.genes, "ONLY");
  write_dataset(data_, dataset, {});
  EXPECT_TRUE(is_refused(command({"split=gene"}), folder_, {"in 1 gene, cannot be split by gene"}));
  std::ranges::fill(dataset.labels, 1);
  write_dataset(data_, dataset, {});
  EXPECT_TRUE(is_refused(command({}), folder_, {"data.h5", "0 benign", "needs both classes"}));
}

TEST_F(Train, ABuildWithoutLibTorchSaysWhatItLacks) {
  simulate();
  std::filesystem::create_directory(folder_ / "bin");
  std::filesystem::copy_file(program_path(), folder_ / "bin/metarnn");
  const Outcome outcome = run_command(
      {folder_ / "bin/metarnn", "train", source_file("configs/snv.yaml"), "--data", data_, "-o", model_});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("this build has no LibTorch"));
}

// Logistic regression reaches 0.974 here.
TEST_F(Train, DefaultsCarryOverToLaterClinvarLabels) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const std::string earlier = reference_file("tables/clingen_2019_GRCh37.tsv.gz");
  const std::string later = reference_file("tables/clingen_2020_odd_GRCh37.tsv.gz");
  run_ok({"ingest", "--features", "clingen", "-o", folder_ / "earlier.h5", earlier});
  run_ok({"ingest", "--features", "clingen", "-o", folder_ / "later.h5", later});
  run_ok({"dataset", "--store", folder_ / "earlier.h5", "--labels", earlier, "-o", data_});
  run_ok({"dataset", "--store", folder_ / "later.h5", "--labels", later, "-o", folder_ / "test.h5"});
  const Dataset test = read_dataset(Path(folder_ / "test.h5"));
  const Model model = train({});
  const Windows windows = prepare_windows(test, model.preprocessing);
  std::vector<double> scores(test.size());
  for (size_t i = 0; i < test.size(); ++i) scores[i] = reference::score(model.members, windows, i);
  EXPECT_GE(auc(test.labels, scores), 0.976);
}

}  // namespace
}  // namespace metarnn::test
