#include <fmt/core.h>

#include "core/random.h"
#include "tests/cli/assoc_table.h"
#include "tests/support/libtorch.h"

namespace metarnn::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Arguments = std::vector<std::string>;

// Simulated samples, as a matrix, a list and a VCF. `drug` follows a common variant in gene A or any rare
// frameshift in gene B, and `noise` follows nothing.
struct Cohort {
  std::string matrix = "sample";
  std::string list = "sample\tvariant\n";
  std::string vcf =
      "##fileformat=VCFv4.2\n##INFO=<ID=ANN,Number=.,Type=String,Description=\"\">\n"
      "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT";
  std::string labels = "sample\tdrug\tnoise\n";

  Cohort(const std::string& prefix, size_t samples) {
    constexpr size_t kCommon = 20;
    Random random(stable_hash(prefix));
    std::vector<std::string> names;
    std::vector<std::string> records;
    for (size_t i = 0; i < kCommon + samples / 4; ++i) {
      const char* gene = i < kCommon ? "A" : "B";
      const char* consequence = i < kCommon ? "missense" : "frameshift";
      const size_t position = i < kCommon ? 100 + i : 1000 * samples + i;
      matrix += "\t" + names.emplace_back(fmt::format("{}_{}_{}", position, gene, consequence));
      records.push_back(
          fmt::format("\nc\t{}\t.\tC\tT\t.\t.\tANN=T|{}_variant||{}\tGT", position, consequence, gene));
    }
    for (size_t sample = 0; sample < samples; ++sample) {
      const std::string name = prefix + std::to_string(sample);
      matrix += "\n" + name;
      list += name + "\tNA\n";
      vcf += "\t" + name;
      bool resistant = false;
      for (size_t i = 0; i < names.size(); ++i) {
        const bool carries = i < kCommon ? random.chance(0.3) : sample == 4 * (i - kCommon);
        resistant = resistant || (carries && (i == 0 || i >= kCommon));
        matrix += carries ? "\t1" : "\t0";
        records[i] += carries ? "\t1" : "\t0";
        if (carries) list += name + "\t" + names[i] + "\n";
      }
      labels += fmt::format("{}\t{}\t{}\n", name, resistant ? "R" : "S",
                            sample % 7 == 0      ? "NA"
                            : random.chance(0.5) ? "1"
                                                 : "0");
    }
    matrix += "\n";
    vcf += join(records, "") + "\n";
  }
};

class Phenotype : public testing::Test {
 protected:
  Arguments fit(const std::string& command, const std::string& calls, const std::string& output,
                Arguments more = {}) const {
    more.insert(more.begin(), {"phenotype", command, config, "--variants", scratch.write("training", calls),
                               "--labels", labels, "-o", scratch / output});
    return more;
  }
  Arguments predict(const std::string& calls) const {
    return {"phenotype",          "predict",    "--model",
            scratch / "model.h5", "--variants", scratch.write("new", calls)};
  }
  Arguments evaluate(const std::string& calls, const std::string& truth) const {
    return {"phenotype",  "evaluate",
            "--model",    scratch / "model.h5",
            "--variants", scratch.write("new", calls),
            "--labels",   scratch.write("truth", truth),
            "-o",         scratch / "out"};
  }
  Columns metrics() const { return parse_columns(read_text(scratch / "out/metrics.tsv")); }

  const Scratch scratch;
  const Cohort training{"t", 200};
  const Cohort unseen{"u", 60};
  const std::string labels = scratch.write("labels", training.labels);
  const std::string config = scratch.write("config.yaml", R"(
labels: {positive: [R], negative: [S]}
genes: [A, B]
network: {layers: [8], training: {epochs: 5}}
cv: {folds: 4, repeats: 2}
)");
};

TEST_F(Phenotype, AMatrixAListAndAVcfGiveTheSamePredictions) {
  run_ok(fit("train", training.matrix, "model.h5"));
  const std::string expected = run_ok(predict(unseen.matrix)).out;
  EXPECT_THAT(expected, testing::StartsWith("sample\tdrug\tnoise\nu0\t0.9"));
  run_ok(fit("train", training.list, "model.h5"));
  EXPECT_EQ(run_ok(predict(unseen.list)).out, expected);
  run_ok(fit("train", training.vcf, "model.h5"));
  EXPECT_EQ(run_ok(predict(unseen.vcf)).out, expected);
}

TEST_F(Phenotype, ACallNamesTheNewVariantBehindIt) {
  run_ok(fit("train", training.list, "model.h5"));
  Arguments arguments = predict("sample,variant\n=x,7_B_frameshift\ny,NA\n");
  arguments.insert(arguments.end(), {"-o", scratch / "predictions.tsv"});
  run_ok(arguments);
  const Columns calls = parse_columns(read_text(scratch / "predictions.calls.tsv"));
  EXPECT_THAT(calls.at("sample"), ElementsAre("'=x", "'=x", "y", "y"));
  EXPECT_EQ(calls.at("call")[0], "R");
  EXPECT_EQ(calls.at("call")[2], "S");
  const auto logit = [&](size_t row) { return -std::log(1 / std::stod(calls.at("probability")[row]) - 1); };
  EXPECT_EQ(calls.at("variants")[0],
            fmt::format("7_B_frameshift in B_loss_of_function ({:+.2f})", logit(0) - logit(2)));
}

TEST_F(Phenotype, ACallThatHangsOnAnUncalledVariantIsWithheld) {
  run_ok(fit("train", training.list, "model.h5"));
  Arguments arguments = predict(
      "sample,variant,genotype\nx,100_A_missense,NA\ny,101_A_missense,NA\nz,100_A_missense,NA\nz,7_B_"
      "frameshift,1\n");
  arguments.insert(arguments.end(), {"-o", scratch / "predictions.tsv"});
  run_ok(arguments);
  using testing::_;
  EXPECT_THAT(parse_columns(read_text(scratch / "predictions.calls.tsv")).at("call"),
              ElementsAre("NA", _, "S", _, "R", _));
}

TEST_F(Phenotype, AChangeSpeltWithoutItsDigitsIsTheSameVariant) {
  const auto with_changes = [](std::string list, const std::string& change) {
    for (size_t at = 0; (at = list.find("_A_", at)) != std::string::npos; at += change.size() + 3)
      list.insert(at, change);
    return list;
  };
  run_ok(fit("train", with_changes(training.list, "_C12T"), "model.h5", {"--set", "names.letters_only=2"}));
  EXPECT_EQ(run_ok(predict(with_changes(unseen.list, "_CT"))).out,
            run_ok(predict(with_changes(unseen.list, "_C12T"))).out);
}

TEST_F(Phenotype, CrossValidationFindsTheSignalAndNoneInNoiseAndNeedsThePools) {
  run_ok(fit("cv", training.matrix, "out",
             {"--set", "features.min_carriers=2", "--strata", labels, "--by", "noise"}));
  const Columns table = metrics();
  EXPECT_THAT(table.at("stratum"), ElementsAre("all", "all", "noise=0", "noise=0", "noise=1", "noise=1"));
  EXPECT_THAT(table.at("samples"), testing::IsSupersetOf({"200", "171"}));
  EXPECT_GT(std::stod(table.at("auc")[0]), 0.99);
  EXPECT_NEAR(std::stod(table.at("auc")[1]), 0.5, 0.12);
  EXPECT_EQ(table.at("auc")[3], "NA");

  // Each rare variant has one carrier, so as a feature of its own it says nothing about anyone else.
  run_ok(fit("cv", training.matrix, "out", {"--set", "features={min_carriers: 1, pools: false}"}));
  EXPECT_LT(std::stod(metrics().at("auc")[0]), 0.9);
}

TEST_F(Phenotype, EvaluationLeavesOutTheTrainingSamples) {
  run_ok(fit("train", training.list, "model.h5"));
  EXPECT_TRUE(is_refused(evaluate(training.matrix, training.labels), scratch, {"trained on every one"}));
  const Outcome outcome = run_ok(evaluate(training.list + unseen.list, training.labels + unseen.labels));
  EXPECT_THAT(outcome.err, HasSubstr("trained on them"));
  EXPECT_EQ(metrics().at("samples")[0], "60");
  EXPECT_EQ(metrics().at("sensitivity")[0], "1.000000");
  EXPECT_EQ(metrics().at("specificity")[0], "1.000000");
}

TEST_F(Phenotype, VariantsNamedInAnotherWayAreRefused) {
  run_ok(fit("train", training.vcf, "model.h5"));
  EXPECT_TRUE(is_refused(predict(unseen.list), scratch, {"trained on a VCF"}));
  std::string renamed = unseen.vcf;
  for (size_t at = 0; (at = renamed.find("\nc\t", at)) != std::string::npos;) renamed[++at] = 'd';
  EXPECT_TRUE(is_refused(predict(renamed), scratch, {"none of the model's contigs"}));

  run_ok(fit("train", training.list, "model.h5"));
  std::string foreign = "sample,variant\n";
  for (int i = 0; i < 30; ++i) foreign += fmt::format("x,rs{}\n", i);
  EXPECT_TRUE(is_refused(predict(foreign), scratch, {"can use none"}));
  EXPECT_TRUE(is_refused(predict("sample,variant\nx,100_A_MISSENSE\n"), scratch, {"same letter case"}));
}

TEST_F(Phenotype, WhatCannotBeTrainedIsRefused) {
  const auto refuses = [&](const Arguments& more, const std::string& phrase) {
    return is_refused(fit("train", training.list, "model.h5", more), scratch, {phrase});
  };
  EXPECT_TRUE(refuses({"--set", "features.min_carrier=3"}, "min_carriers"));
  EXPECT_TRUE(refuses({"--set", "genes=[Z]"}, "none can be pooled"));
  EXPECT_TRUE(refuses({"--set", "trait_groups.first=[drugs]"}, "Did you mean 'drug'"));
  EXPECT_TRUE(refuses({"--coefficients", scratch / "model.h5"}, "two outputs"));
  EXPECT_TRUE(is_refused(fit("train", unseen.list, "model.h5"), scratch, {"none of the samples"}));
  EXPECT_TRUE(is_refused(fit("train", Cohort("t", 12).list, "model.h5"), scratch, {"needs 10 of each"}));
}

TEST_F(Phenotype, OnlyTrainingANetworkLoadsLibTorchAndThreadsChangeNothing) {
  const auto traced = [](Arguments arguments) {
    arguments.insert(arguments.begin(), {"env", "LD_DEBUG=files", program_path()});
    return run_command(arguments);
  };
  const auto without_libtorch = testing::FieldsAre(0, testing::_, testing::Not(HasSubstr("libtorch_cpu")));
  EXPECT_THAT(traced(fit("train", training.list, "model.h5")), without_libtorch);
  SKIP_WITHOUT_LIBTORCH();
  const Outcome trained =
      traced(fit("train", training.list, "model.h5", {"--set", "model=average", "--threads", "1"}));
  ASSERT_THAT(trained, testing::FieldsAre(0, "", HasSubstr("libtorch_cpu")));
  const Outcome predicted = traced(predict(unseen.list));
  EXPECT_THAT(predicted, without_libtorch);
  run_ok(fit("train", training.list, "model.h5", {"--set", "model=average", "--threads", "3"}));
  EXPECT_EQ(run_ok(predict(unseen.list)).out, predicted.out);
}

TEST(PhenotypeReference, CoefficientsMatchTheExactFit) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const Scratch scratch;
  run_ok({"phenotype", "train", source_file("configs/paper/tb.yaml"), "--set", "logistic.C=1", "--variants",
          reference_file("tb/train_features_222.tsv.gz"), "--labels",
          reference_file("tb/train_labels.tsv.gz"), "-o", scratch / "model.h5", "--coefficients",
          scratch / "found.tsv"});
  const Columns found = parse_columns(read_text(scratch / "found.tsv"));
  const Columns expected = parse_columns(read_text(reference_file("tb/logistic_C1_coefficients.tsv.gz")));
  ASSERT_EQ(expected.size(), 11U);
  ASSERT_THAT(found.at("feature"), testing::UnorderedElementsAreArray(expected.at("feature")));
  for (size_t row = 0; row < expected.at("feature").size(); ++row) {
    const size_t own =
        std::ranges::find(found.at("feature"), expected.at("feature")[row]) - found.at("feature").begin();
    for (const auto& [drug, values] : expected) {
      if (drug == "feature") continue;
      ASSERT_NEAR(std::stod(found.at(drug)[own]), std::stod(values[row]), 1e-4) << drug << " " << row;
    }
  }
}

}  // namespace
}  // namespace metarnn::test
