// `evaluate`, `calibrate` and `explain`, on a simulated genome and on the ClinGen table.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "core/io/calibration_file.h"
#include "core/io/dataset_file.h"
#include "core/io/model_file.h"
#include "core/text.h"
#include "tests/support/program.h"

namespace metarnn::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using Arguments = std::vector<std::string>;

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The score of each line of a table that starts chr, pos, ref, alt.
std::map<std::string, std::string> scores_by_variant(const Path& path, size_t column) {
  std::map<std::string, std::string> scores;
  for (const std::string& line : read_lines(path)) {
    const std::vector<std::string_view> cells = split(line, '\t');
    if (line[0] != '#')
      scores[fmt::format("{}:{}:{}:{}", cells[0], cells[1], cells[2], cells[3])] = cells[column];
  }
  return scores;
}

class Labelled : public testing::Test {
 protected:
  Labelled() {
    run_ok({"simulate", "--variants", "12000", "--missense-labels", "1500", "--awkward", "--store", "-o",
            folder / ""});
    run_ok({"dataset", "--store", store, "--labels", labels, "-o", folder / "data.h5"});
    dataset = read_dataset(folder / "data.h5");
  }

  // Its state at the variant is tanh(0.5 x the first input), with a little of the rows before it, and its log
  // odds are four times that. It has seen the first `seen` variants.
  std::string write_simple_model(const std::vector<size_t>& features, size_t seen = 0, float memory = 0.3F) {
    Model model{{zero_network({VariantKind::snv, features.size(), {1}})},
                dataset.preprocessing.select(features)};
    GruWeights& forward = model.members[0].gru[0][0];
    forward.input[2 * features.size()] = 0.5F;
    forward.recurrent[2] = memory;
    forward.input_bias[1] = -30;
    model.members[0].dense[0].weight[0] = 4;
    model.variants.assign(dataset.variants.begin(), dataset.variants.begin() + seen);
    model.codons.assign(dataset.codons.begin(), dataset.codons.begin() + seen);
    model.validated.resize(seen);
    write_model(folder / "model.h5", model, {});
    return folder / "model.h5";
  }

  Arguments on_labels(const std::string& command, const std::string& output) const {
    return {command, "--store", store, "--labels", labels, "--resamples", "100", "-o", folder / output};
  }

  static constexpr size_t kVest = 6;
  static constexpr size_t kMutPred = 8;
  static constexpr size_t kExac = 25;

  Scratch folder;
  std::string store = folder / "store.h5";
  std::string labels = folder / "clinvar.vcf.gz";
  Dataset dataset;
};

using Evaluate = Labelled;
using Calibrate = Labelled;
using Explain = Labelled;

TEST_F(Evaluate, JudgesTheScoresThatScorePrints) {
  const std::string model = write_simple_model({kVest});
  for (const std::string rule : {"max", "canonical"}) {
    run_ok(on_labels("evaluate", rule) + Arguments{"--model", model, "--transcripts", rule});
    run_ok({"score", "--store", store, "--model", model, "--transcripts", rule, "-o", folder / "scores.tsv"});
    const auto printed = scores_by_variant(folder / "scores.tsv", 8);
    const auto judged = scores_by_variant(folder / (rule + "/variants.tsv"), 9);
    ASSERT_EQ(judged.size(), dataset.size());
    std::array<std::vector<double>, 2> by_class;
    for (size_t i = 0; i < dataset.size(); ++i) {
      const std::string variant = dataset.variants[i].text();
      by_class[dataset.labels[i]].push_back(std::stod(judged.at(variant)));
      EXPECT_NEAR(by_class[dataset.labels[i]].back(), std::stod(printed.at(variant)), 2.1e-5) << variant;
    }
    double ordered = 0;
    for (const double pathogenic : by_class[1]) {
      for (const double benign : by_class[0])
        ordered += pathogenic > benign ? 1 : pathogenic == benign ? 0.5 : 0;
    }
    const auto metrics = nlohmann::json::parse(read_text(folder / (rule + "/metrics.json")));
    EXPECT_NEAR(metrics["overall"]["auc"], ordered / by_class[0].size() / by_class[1].size(), 1e-12);
  }
  EXPECT_NE(read_text(folder / "max/variants.tsv"), read_text(folder / "canonical/variants.tsv"));
}

TEST_F(Evaluate, LeavesOutWhatTheModelHasSeenAndTheRestOfItsCodons) {
  size_t seen = dataset.size() / 2;
  while (dataset.codons[seen] != dataset.codons[seen - 1]) ++seen;
  run_ok(on_labels("evaluate", "out") + Arguments{"--model", write_simple_model({kVest}, seen)});
  const auto judged = scores_by_variant(folder / "out/variants.tsv", 9);
  for (size_t i = 0; i <= seen; ++i) EXPECT_FALSE(judged.contains(dataset.variants[i].text())) << i;
  EXPECT_TRUE(judged.contains(dataset.variants.back().text()));
  const auto counts = nlohmann::json::parse(read_text(folder / "out/metrics.json"))["counts"];
  EXPECT_EQ(counts["left out: the model was trained or validated on it"], seen);
  EXPECT_EQ(counts["left out: in a codon that the model has seen"], dataset.size() - seen - judged.size());
}

TEST_F(Evaluate, GivesTheSameVariantsAndMetricsOnAnyNumberOfThreads) {
  const std::string model = write_simple_model({kVest, kExac});
  const auto metrics = [&](const std::string& threads) {
    run_ok(on_labels("evaluate", threads) + Arguments{"--model", model, "--threads", threads});
    auto json = nlohmann::json::parse(read_text(folder / (threads + "/metrics.json")));
    json.erase("provenance");
    return json.dump() + read_text(folder / (threads + "/variants.tsv"));
  };
  EXPECT_EQ(metrics("1"), metrics("3"));
}

TEST_F(Evaluate, RefusesAModelThatHasSeenEverythingAndTwoOfOneKind) {
  const std::string model = write_simple_model({kVest}, dataset.size());
  EXPECT_TRUE(is_refused(on_labels("evaluate", "out") + Arguments{"--model", model}, folder,
                         {"has not seen", "holdout"}));
  EXPECT_TRUE(
      is_refused(on_labels("calibrate", "c.yaml") + Arguments{"--model", model}, folder, {"has not seen"}));
  EXPECT_TRUE(is_refused(on_labels("evaluate", "out") + Arguments{"--model", model, "--model", model}, folder,
                         {"both snv models"}));
}

TEST_F(Calibrate, RefusesScoresThatUseFrequencyUnlessAllowed) {
  const Arguments calibrate = on_labels("calibrate", "c.yaml");
  const Arguments model{"--model", write_simple_model({kVest, kExac})};
  EXPECT_TRUE(is_refused(calibrate + model, folder, {"--allow-frequency"}));
  EXPECT_TRUE(is_refused(calibrate + Arguments{"--column", "MetaRNN_score"}, folder, {"--allow-frequency"}));
  run_ok(calibrate + model + Arguments{"--allow-frequency"});
  EXPECT_TRUE(read_calibration(folder / "c.yaml").frequency_allowed);
  run_ok(calibrate + Arguments{"--column", "REVEL_score", "--allow-frequency"});
  EXPECT_FALSE(read_calibration(folder / "c.yaml").frequency_allowed);
}

TEST_F(Calibrate, UsesRareLabelsAndBindsTheFileToTheModel) {
  const std::string model = write_simple_model({kVest});
  run_ok(on_labels("calibrate", "c.yaml") + Arguments{"--model", model, "--transcripts", "canonical",
                                                      "--prior", "0.1", "--population", labels, "--report",
                                                      folder / "c.html"});
  const Calibration calibration = read_calibration(folder / "c.yaml");
  EXPECT_EQ(calibration.origin.model_checksum, read_model(model).checksum);
  EXPECT_EQ(calibration.rule, TranscriptRule::canonical);
  const Thresholds& thresholds = calibration.of(ChangeType::missense).value();
  const auto rare =
      std::ranges::count_if(dataset.frequencies, [](float frequency) { return frequency <= 0.01F; });
  EXPECT_LT(rare, dataset.size());
  EXPECT_EQ(thresholds.pathogenic + thresholds.benign, rare);
  EXPECT_EQ(thresholds.prior, 0.1);
  EXPECT_THAT(read_text(folder / "c.html"), HasSubstr("population ("));

  const Arguments explain{"explain",
                          "--store",
                          store,
                          "--model",
                          model,
                          "--calibration",
                          folder / "c.yaml",
                          dataset.variants[0].text()};
  EXPECT_THAT(run_ok(explain + Arguments{"--transcripts", "canonical"}).out, HasSubstr("Evidence: "));
  EXPECT_TRUE(is_refused(explain, folder, {"--transcripts canonical"}));
}

TEST_F(Calibrate, NamesWhatIsWrongWithItsArguments) {
  const Arguments calibrate = on_labels("calibrate", "c.yaml");
  const Arguments revel = calibrate + Arguments{"--column", "REVEL_score"};
  EXPECT_TRUE(is_refused(calibrate, folder, {"--model or --column"}));
  EXPECT_TRUE(is_refused(calibrate + Arguments{"--column", "REVEL"}, folder, {"no column", "REVEL_score"}));
  EXPECT_TRUE(is_refused(calibrate + Arguments{"--column", "ExAC", "--allow-frequency"}, folder,
                         {"is an allele frequency"}));
  EXPECT_TRUE(is_refused(revel + Arguments{"--transcripts", "all"}, folder, {"max or canonical"}));
  EXPECT_TRUE(is_refused(revel + Arguments{"--report", folder / "./c.yaml"}, folder, {"--report"}));
  EXPECT_TRUE(is_refused(calibrate + Arguments{"--model", write_simple_model({kVest}, dataset.size() - 60)},
                         folder, {"100 in all"}));
}

TEST_F(Explain, MarksImputedValuesAndCreditsWhatTheModelUses) {
  const std::string model = write_simple_model({kVest, kMutPred}, 0, 0);
  size_t window = 0;
  const auto is_missing = [&](size_t feature) {
    return dataset.alleles(window, kSnvCenterRow)[feature] == kMissingCode;
  };
  while (is_missing(kVest) || !is_missing(kMutPred)) ++window;
  const std::string text = run_ok({"explain", "--store", store, "--model", model, "--transcripts",
                                   "canonical", dataset.variants[window].text()})
                               .out;
  const double log_odds = 4 * std::tanh(0.5 * dataset.windows.row(window, kSnvCenterRow)[kVest]);
  EXPECT_NEAR(std::stod(text.substr(text.find("Score: ") + 7)), 1 / (1 + std::exp(-log_odds)), 1e-4);
  EXPECT_NEAR(std::stod(text.substr(text.find("VEST4_score") + 11)), log_odds, 1e-3);
  const double vest = dataset.columns[kVest].value(dataset.alleles(window, kSnvCenterRow)[kVest]).value();
  EXPECT_THAT(text, ContainsRegex(fmt::format("VEST4_score[^\n]* {:.3f}", vest)));
  EXPECT_THAT(text, ContainsRegex("MutPred_score +\\+0.000[^\n]*\\*"));
  EXPECT_THAT(text, HasSubstr(dataset.protein_changes[window]));
}

TEST_F(Explain, SaysWhyAVariantHasNoScoreAndWhenTheModelKnowsIt) {
  const Arguments explain{"explain", "--store", store, "--model", write_simple_model({kVest}, 1)};
  EXPECT_THAT(run_ok(explain + Arguments{dataset.variants[0].text()}).out, HasSubstr("trained or validated"));
  Variant swapped = dataset.variants[0];
  std::swap(swapped.ref, swapped.alt);
  EXPECT_TRUE(is_refused(explain + Arguments{swapped.text()}, folder, {"REF is not the store's"}));
  EXPECT_TRUE(is_refused(explain + Arguments{"1:5:A:C"}, folder, {"has no score"}));
  EXPECT_TRUE(is_refused(explain + Arguments{"1:5:ACGT:A"}, folder, {"needs an indel model"}));
  EXPECT_TRUE(is_refused(explain + Arguments{"R175H"}, folder, {"17:7675088:C:T"}));
}

// The expected thresholds are those of a separate implementation.
TEST(CalibrateRevel, GivesTheKnownThresholdsOnTheClinGenTable) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const Scratch folder;
  const std::string table = reference_file("tables/clingen_2019_GRCh37.tsv.gz");
  run_ok({"ingest", "--features", source_file("configs/features/clingen.yaml"), "-o", folder / "store.h5",
          table});
  run_ok({"calibrate", "--store", folder / "store.h5", "--column", "REVEL_score", "--labels", table, "-o",
          folder / "c.yaml"});
  const Thresholds found = read_calibration(folder / "c.yaml").of(ChangeType::missense).value();
  const std::array<double, 3> pp3{0.71, 0.86, 0.975};
  const std::array<double, 3> bp4{0.26, 0.12, 0.012};
  for (size_t strength = 0; strength < 3; ++strength) {
    EXPECT_NEAR(found.pp3[strength].value() / kHighestCode, pp3[strength], 0.006);
    EXPECT_NEAR(found.bp4[strength].value() / kHighestCode, bp4[strength], 0.006);
  }
  EXPECT_FALSE(found.pp3[3]);
  EXPECT_FALSE(found.bp4[3]);
}

}  // namespace
}  // namespace metarnn::test
