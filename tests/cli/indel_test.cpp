// Indels through the commands, with simulated genes and models of random weights.
#include <fmt/core.h>

#include <map>

#include "core/io/config.h"
#include "core/text.h"
#include "simulate/files.h"
#include "tests/support/libtorch.h"
#include "tests/support/models.h"
#include "tests/support/program.h"
#include "tests/support/random_changes.h"

namespace metarnn {
namespace {

using testing::HasSubstr;

const simulate::Options kGenome{.variants = 12'000, .seed = 4};

// The value of an INFO field in a record; empty if it has none.
std::string field(std::string_view record, const std::string& key) {
  for (const std::string_view entry : split(split(record, '\t').at(7), ';')) {
    if (entry.starts_with(key + '=')) return std::string(entry.substr(key.size() + 1));
  }
  return "";
}

std::string record_of(const Variant& variant) {
  return fmt::format("{}\t{}\t.\t{}\t{}\t.\t.\t.", name(variant.locus.contig),
                     variant.locus.position.one_based(), variant.ref, variant.alt);
}

class IndelCommands : public testing::Test {
 protected:
  IndelCommands() {
    test::run_ok({"score", "--store", store_, "--model", snv_model_, "-o", table_});
    write_clinvar(genome_, labels_, {.missense = 300, .indels = 600});
  }

  std::vector<std::string> annotate(const std::vector<std::string>& records,
                                    std::vector<std::string> options = {}) {
    const std::string vcf =
        "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n" + join(records, "\n") + '\n';
    options.insert(options.begin(),
                   {"annotate", "--table", table_, "--store", store_, "--indel-model", indel_model_,
                    "--assembly", "GRCh38", folder_.write("in.vcf", vcf), "-o", folder_ / "out.vcf"});
    test::run_ok(options);
    std::vector<std::string> lines = test::read_lines(folder_ / "out.vcf");
    std::erase_if(lines, [](const std::string& line) { return line.starts_with('#'); });
    return lines;
  }

  std::vector<std::string> clinvar_records(std::string_view term) const {
    std::vector<std::string> lines = test::read_lines(labels_);
    std::erase_if(lines, [&](const std::string& line) {
      return line.starts_with('#') || line.find(term) == std::string::npos;
    });
    return lines;
  }

  test::Scratch folder_;
  test::Scratch second_folder_;
  simulate::Genome genome_{kGenome};
  std::string store_ = test::simulated_store(folder_, kGenome);
  std::string snv_model_ = test::random_model_file(folder_, store_);
  std::string indel_model_ =
      test::random_model_file(second_folder_, store_, {.kind = VariantKind::indel, .gru = {16, 16}});
  std::string table_ = folder_ / "scores.h5";
  std::string labels_ = folder_ / "clinvar.vcf";
};

TEST_F(IndelCommands, OnePassScoresSnvsAndIndelsAsEvaluateDoesAndNamesFrameshifts) {
  test::run_ok({"evaluate", "--store", store_, "--model", snv_model_, "--model", indel_model_, "--labels",
                labels_, "--resamples", "100", "-o", folder_ / "evaluation"});
  std::map<std::string, std::string> annotated;
  for (const std::string& record : annotate(clinvar_records("MC="))) {
    const std::vector<std::string_view> cells = split(record, '\t');
    annotated[fmt::format("{}:{}:{}:{}", cells[0], cells[1], cells[3], cells[4])] = field(record, "METARNN");
    if (field(record, "MC").ends_with("frameshift_variant")) {
      EXPECT_EQ(field(record, "METARNN_NOTE"), "frameshift") << record;
    }
    if (field(record, "MC").find("inframe") != std::string::npos) {
      EXPECT_NE(field(record, "METARNN"), "") << record;
    }
  }
  std::map<std::string, int> compared;
  for (const std::string& line : test::read_lines(folder_ / "evaluation/variants.tsv")) {
    const std::vector<std::string_view> cells = split(line, '\t');
    const auto score = annotated.find(fmt::format("{}:{}:{}:{}", cells[0], cells[1], cells[2], cells[3]));
    if (score == annotated.end()) continue;  // the header, or an indel whose standard spelling is another
    // An SNV's table comes from the fused kernel, which may round to the next 16-bit step.
    const double tolerance = cells[4] == "snv" ? 2.1e-5 : 0;
    ASSERT_NEAR(parse_number(score->second).value_or(-1), *parse_number(cells[9]), tolerance) << line;
    ++compared[std::string(cells[4])];
  }
  EXPECT_GT(compared["snv"], 280);
  EXPECT_GT(compared["indel"], 550);
}

TEST_F(IndelCommands, EverySpellingGetsOneScoreAndKeepsItsRecord) {
  Random random(8);
  std::vector<std::string> records;
  std::vector<size_t> first_of_change;
  for (size_t i = 0; i < genome_.size(); ++i) {
    const simulate::Cluster cluster = genome_.cluster(i);
    for (int n = 0; n < 40; ++n) {
      std::vector<Variant> spellings = test::all_spellings(cluster, test::random_change(cluster, random));
      const Position start = spellings[0].locus.position;
      const Position end =
          spellings.back().locus.position + static_cast<int32_t>(spellings.back().ref.size());
      // From the intron base before an exon to the one after it.
      const auto holds = [&](const simulate::Exon& exon) {
        return exon.first - 1 <= start && end <= exon.last + 1;
      };
      if (std::ranges::none_of(cluster.transcripts[0].exons, holds)) continue;
      const Variant& last = spellings.back();
      const std::string before = cluster.bases(last.locus.position - 4, 4);
      const std::string after = cluster.bases(end, 3);
      const Variant padded{{cluster.contig, last.locus.position - 4},
                           fmt::format("{}{}{}", before, last.ref, after),
                           fmt::format("{}{}{}", before, last.alt, after)};
      spellings.push_back(padded);
      spellings.push_back({padded.locus, padded.ref, padded.ref + "A," + padded.alt});
      first_of_change.resize(records.size() + spellings.size(), records.size());
      for (const Variant& spelling : spellings) records.push_back(record_of(spelling));
    }
  }
  const std::vector<std::string> lines = annotate(records, {"--threads", "2"});
  ASSERT_EQ(lines.size(), records.size());
  const auto last_allele = [](const std::string& value) {
    const std::string own = value.substr(value.rfind(',') + 1);
    return own == "." ? "" : own;
  };
  int scored = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    ASSERT_TRUE(lines[i].starts_with(records[i].substr(0, records[i].size() - 1)));
    for (const char* key : {"METARNN", "METARNN_TX"}) {
      ASSERT_EQ(last_allele(field(lines[i], key)), field(lines[first_of_change[i]], key)) << lines[i];
    }
    scored += !field(lines[i], "METARNN").empty();
  }
  EXPECT_GT(scored, 500);
}

TEST_F(IndelCommands, DeletionsAndInsertionsAreCalibratedWithTheirOwnPriorsAndAnnotateAppliesThem) {
  const std::string calibration = folder_ / "indel.yaml";
  test::run_ok({"calibrate", "--store", store_, "--model", indel_model_, "--labels", labels_,
                "--allow-frequency", "--resamples", "100", "-o", calibration});
  EXPECT_THAT(test::read_text(calibration),
              testing::ContainsRegex("deletion:.*prior: 0.046.*insertion:.*prior: 0.008"));
  const std::vector<std::string> lines =
      annotate(clinvar_records("inframe_deletion"), {"--calibration", calibration});
  EXPECT_NE(field(lines.at(0), "METARNN_ACMG"), "");
}

TEST_F(IndelCommands, ExplainNamesTheResiduesAndGivesTheScoreThatAnnotateDoes) {
  const std::string record = annotate(clinvar_records("inframe_deletion")).at(0);
  const std::vector<std::string_view> cells = split(record, '\t');
  const std::string text = test::run_ok({"explain", "--store", store_, "--model", indel_model_,
                                         fmt::format("{}:{}:{}:{}", cells[0], cells[1], cells[3], cells[4])})
                               .out;
  EXPECT_THAT(text, HasSubstr(field(record, "METARNN")));
  EXPECT_THAT(text, testing::ContainsRegex("[A-Z][0-9]+del"));
}

TEST_F(IndelCommands, AnnotateRefusesAMissenseModelAndHalfOfThePair) {
  const std::vector<std::string> start{"annotate", "--table", table_, labels_, "-o", folder_ / "out.vcf"};
  const auto with = [&](std::vector<std::string> options) {
    options.insert(options.begin(), start.begin(), start.end());
    return options;
  };
  EXPECT_TRUE(test::is_refused(with({"--store", store_, "--indel-model", snv_model_}), folder_,
                               {"is a missense model"}));
  EXPECT_TRUE(test::is_refused(with({"--indel-model", indel_model_}), folder_, {"--store"}));
  EXPECT_TRUE(test::is_refused(with({"--store", store_}), folder_, {"--indel-model"}));
}

TEST_F(IndelCommands, IndelScoresShareAFieldOnlyWithAColumnOnTheirScale) {
  const std::vector<std::string> command{"annotate", "--table",          table_,       "--store",
                                         store_,     "--indel-model",    indel_model_, labels_,
                                         "-o",       folder_ / "out.vcf"};
  for (const std::string column : {"SIFT_score", "CADD_raw"}) {
    test::run_ok({"score", "--store", store_, "--column", column, "-o", table_});
    EXPECT_TRUE(test::is_refused(command, folder_, {column, "cannot share a field"}));
  }
  test::run_ok({"score", "--store", store_, "--column", "VEST4_score", "-o", table_});
  EXPECT_THAT(test::run_ok(command).err, HasSubstr("Scoring indels on "));
  EXPECT_THAT(test::read_lines(folder_ / "out.vcf"),
              testing::Contains(HasSubstr("VEST4_score, or for an indel the indel model's score")));
}

// Of the variants that score within 0.25 of one half, the share that is pathogenic at an even prior.
double share_near_one_half(const std::vector<std::string>& variants, std::string_view kind) {
  std::array<double, 2> all{};
  std::array<double, 2> near{};
  for (const std::string& line : variants) {
    const std::vector<std::string_view> cells = split(line, '\t');
    if (cells[4] != kind) continue;
    const size_t label = cells[7] == "Pathogenic" ? 1 : 0;
    ++all[label];
    near[label] += std::abs(*parse_number(cells[9]) - 0.5) < 0.25;
  }
  return near[1] / all[1] / (near[0] / all[0] + near[1] / all[1]);
}

TEST(IndelTraining, ModelsOfUnequalClassBalancesLearnAndShareOneScale) {
  SKIP_WITHOUT_LIBTORCH();
  const test::Scratch folder;
  const std::string store = folder / "store.h5";
  const std::string labels = folder / "clinvar.vcf.gz";
  test::run_ok({"simulate", "--variants", "100000", "--store", "--missense-labels", "6000", "--indel-labels",
                "2500", "-o", folder.path()});
  for (const std::string kind : {"snv", "indel"}) {
    test::run_ok({"dataset", "--store", store, "--labels", labels, "--kind", kind, "-o", folder / "data.h5"});
    test::run_ok({"train", test::source_file("configs/" + kind + ".yaml"), "--data", folder / "data.h5",
                  "--set", "holdout=0.5", "--set", "model.gru=[16]", "--set", "training.patience=3", "-o",
                  folder / (kind + ".h5")});
  }
  test::run_ok({"evaluate", "--store", store, "--model", folder / "snv.h5", "--model", folder / "indel.h5",
                "--labels", labels, "--resamples", "100", "-o", folder / "evaluation"});

  const Config metrics = Config::load(folder / "evaluation/metrics.json");
  const auto auc = [&](const char* kind) {
    return metrics.require("by_kind").require(kind).require("auc").number();
  };
  EXPECT_GT(auc("indel"), 0.8);
  EXPECT_GT(metrics.require("overall").require("auc").number(), std::min(auc("snv"), auc("indel")));
  // Without the shift to an even prior these would be near 0.66 and 0.34.
  const std::vector<std::string> variants = test::read_lines(folder / "evaluation/variants.tsv");
  EXPECT_NEAR(share_near_one_half(variants, "snv"), 0.5, 0.08);
  EXPECT_NEAR(share_near_one_half(variants, "indel"), 0.5, 0.08);
}

}  // namespace
}  // namespace metarnn
