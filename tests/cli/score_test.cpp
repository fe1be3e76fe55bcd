// score, merge and predict.
#include <map>

#include "core/io/file_format.h"
#include "core/io/model_file.h"
#include "core/text.h"
#include "simulate/rows.h"
#include "tests/support/models.h"
#include "tests/support/program.h"
#include "tests/support/reference.h"

namespace metarnn::test {
namespace {

using Words = std::vector<std::string>;

Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

std::string checksum(const Path& path) {
  return content_checksum(Hdf5Reader(path));
}

class Score : public testing::Test {
 protected:
  Words command(const Words& more) const {
    return Words{"score", "--store", store_, "--model", model_, "--device", "cpu"} + more;
  }

  // Returns the output's path.
  std::string score_to(const std::string& name, const Words& more = {}) const {
    run_ok(command(Words{"-o", folder_ / name} + more));
    return folder_ / name;
  }

  Words shards(size_t count) const {
    Words parts;
    for (size_t i = count; i > 0; --i) {
      parts.push_back(score_to(std::to_string(i) + "of" + std::to_string(count) + ".h5",
                               {"--shard", std::to_string(i) + "/" + std::to_string(count)}));
    }
    return parts;
  }

  static constexpr simulate::Options kGenome{4000, 2, true};
  Scratch folder_;
  std::string store_ = simulated_store(folder_, kGenome, 400);
  std::string model_ = random_model_file(folder_, store_);
};

TEST_F(Score, PrintsTheReferenceScoreOfEveryAlleleAndTranscript) {
  reference::Source source;
  simulate::for_each_row(simulate::Genome(kGenome), [&](const SourceRow& row) { source.add(row); });
  const auto expected = source.scores(simulate::store_columns().features, read_model(model_));

  const Words lines = read_lines(score_to("all.tsv", {"--transcripts", "all"}));
  EXPECT_EQ(lines[0], "#chr\tpos\tref\talt\taaref\taaalt\tgene\ttranscript\tscore");
  ASSERT_EQ(lines.size(), expected.size() + 1);
  // By allele: the first line, and the first of the highest.
  std::map<std::pair<Locus, Base>, std::pair<std::string, std::string>> chosen;
  for (const std::string& line : std::span(lines).subspan(1)) {
    const std::vector<std::string_view> cells = split(line, '\t');
    const std::pair allele{Locus{*parse_contig(cells[0]), *parse_position(cells[1])}, *parse_base(cells[3])};
    ASSERT_NEAR(*parse_number(cells[8]), expected.at({allele.first, allele.second, std::string(cells[7])}),
                2e-5)
        << line;
    std::string& highest = chosen.try_emplace(allele, line, line).first->second.second;
    if (cells[8] > split(highest, '\t')[8]) highest = line;
  }
  Words canonical{lines[0]};
  Words max{lines[0]};
  for (const auto& [allele, both] : chosen) {
    canonical.push_back(both.first);
    max.push_back(both.second);
  }
  EXPECT_TRUE(read_lines(score_to("canonical.tsv", {"--transcripts", "canonical"})) == canonical);
  EXPECT_TRUE(read_lines(score_to("max.tsv")) == max);
  EXPECT_FALSE(max == canonical);
}

TEST_F(Score, DoesNotDependOnThreadsOrBlocks) {
  const std::string text = read_bytes(score_to("one.tsv.gz", {"--threads", "1"}));
  EXPECT_TRUE(read_bytes(score_to("five.tsv.gz", {"--threads", "5"})) == text);
  EXPECT_EQ(checksum(score_to("one.h5", {"--threads", "1"})),
            checksum(score_to("five.h5", {"--threads", "5"})));
  simulated_store(folder_, kGenome, 57);
  EXPECT_TRUE(read_text(score_to("small_blocks.tsv")) == read_text(folder_ / "one.tsv.gz"));
}

TEST_F(Score, GivesARegionTheLinesThatTabixFindsInTheWhole) {
  const std::string whole = score_to("whole.tsv.gz", {"--transcripts", "all"});
  const Words lines = read_lines(whole);
  for (size_t i = 1; i < lines.size(); i += lines.size() / 7) {
    const std::vector<std::string_view> cells = split(lines[i], '\t');
    const std::string region = std::string(cells[0]) + ':' + std::string(cells[1]) + '-' +
                               std::to_string(*parse_integer(cells[1]) + i);
    const std::string found = run_command({"tabix", "--print-header", whole, region}).out;
    EXPECT_NE(found.find(lines[i]), std::string::npos) << region;
    EXPECT_TRUE(found == run_ok(command({"--region", region, "--transcripts", "all"})).out) << region;
  }
}

TEST_F(Score, InShardsMergesIntoWhatOneRunGives) {
  for (const size_t count : {3, 25}) {
    const Words merge = Words{"merge"} + shards(count);
    run_ok(merge + Words{"-o", folder_ / "merged.h5"});
    EXPECT_EQ(checksum(folder_ / "merged.h5"), checksum(score_to("whole.h5")));
    run_ok(merge + Words{"-o", folder_ / "merged.tsv.gz", "--transcripts", "all"});
    EXPECT_TRUE(read_text(folder_ / "merged.tsv.gz") ==
                read_text(score_to("whole.tsv", {"--transcripts", "all"})));
  }
}

TEST_F(Score, InShardsIsNotMergedOrUsedUnlessAllAreThereOnce) {
  const Words parts = shards(3);
  const auto refuses = [&](const Words& given, const std::string& phrase) {
    return is_refused(Words{"merge", "-o", folder_ / "merged.h5"} + given, folder_, {phrase});
  };
  EXPECT_TRUE(refuses({parts[0], parts[2]}, "missing: 2/3"));
  EXPECT_TRUE(refuses(parts + Words{parts[1]}, "both are shard 2 of 3"));
  EXPECT_TRUE(refuses({parts[0], parts[1], shards(2)[0]}, "the same n"));
  EXPECT_TRUE(refuses(parts + Words{store_}, "is a metarnn store"));
  EXPECT_TRUE(is_refused({"query", "--table", parts[0], "1"}, folder_, {"only shard 3 of 3", "merge"}));
  const std::string contig(split(read_lines(score_to("text.tsv"))[1], '\t')[0]);
  EXPECT_TRUE(
      refuses(parts + Words{score_to("region.h5", {"--region", contig})}, "overlap on chromosome " + contig));
  random_model_file(folder_, store_, {.gru = {16}}, 2);
  EXPECT_TRUE(refuses({parts[0], parts[1], score_to("other.h5", {"--shard", "1/3"})}, "different models"));
}

TEST_F(Score, OfStoresByChromosomeMergesIntoWhatOneStoreGives) {
  run_ok({"simulate", "--variants", "20000", "-o", folder_.path()});
  const Words lines = read_lines(folder_ / "dbnsfp.tsv.gz");
  std::map<char, std::string> texts;
  for (const std::string& line : std::span(lines).subspan(1))
    texts.try_emplace(line[0], lines[0] + '\n').first->second += line + '\n';
  ASSERT_GT(texts.size(), 1U);
  run_ok({"ingest", "--features", "dbnsfp4", "-o", store_, folder_ / "dbnsfp.tsv.gz"});
  const std::string whole_store = checksum(store_);
  const std::string whole_table = checksum(score_to("whole.h5"));

  Words stores;
  Words tables;
  for (const auto& [initial, text] : texts) {
    stores.push_back(store_ = folder_ / (std::string{initial} + ".h5"));
    run_ok({"ingest", "--features", "dbnsfp4", "-o", store_, folder_.write("part.tsv", text)});
    tables.push_back(score_to(std::string{initial} + ".scores.h5"));
  }
  const Words merge{"merge", "-o", folder_ / "merged.h5"};
  run_ok(merge + stores);
  EXPECT_EQ(checksum(folder_ / "merged.h5"), whole_store);
  run_ok(merge + tables);
  EXPECT_EQ(checksum(folder_ / "merged.h5"), whole_table);
  EXPECT_TRUE(is_refused(merge + stores + Words{stores[0]}, folder_, {"both hold chromosome"}));
}

TEST_F(Score, RefusesTheWrongKindOfFileByName) {
  const auto refuses = [&](const std::string& store, const std::string& model, const Words& phrases) {
    return is_refused({"score", "--store", store, "--model", model, "-o", folder_ / "out.h5"}, folder_,
                      phrases);
  };
  EXPECT_TRUE(refuses(model_, model_, {"model.h5: is a metarnn model, where a metarnn store is needed"}));
  EXPECT_TRUE(refuses(store_, store_, {"store.h5: is a metarnn store, where a metarnn model is needed"}));
  EXPECT_TRUE(refuses(folder_.write("text.h5", "chr\tpos\n"), model_, {"text.h5: is not an HDF5 file"}));
  Hdf5Writer newer(folder_ / "newer.h5");
  finish_file(newer, {"store", 99}, {});
  EXPECT_TRUE(refuses(folder_ / "newer.h5", model_, {"format version 99", "up to version 1", "Upgrade"}));
  EXPECT_TRUE(refuses(store_, random_model_file(folder_, store_, {VariantKind::indel, 0, {16}}),
                      {"is an indel model"}));
}

TEST_F(Score, RefusesAStoreWhoseValuesAreNotWhatTheModelLearntFrom) {
  Model model = read_model(model_);
  model.variants = {*parse_variant("1:7:G:A")};
  model.codons = {model.variants[0].locus};
  model.validated = {0};
  write_model(model_, model, {.source = "dbNSFP4.5a"});
  run_ok({"simulate", "--variants", "200", "-o", folder_.path()});
  const auto ingest = [&](const std::string& source, const std::string& input) {
    run_ok({"ingest", "--features", "dbnsfp4", "--source", source, "-o", store_, input});
  };
  ingest("dbNSFP4.6a", folder_ / "dbnsfp.tsv.gz");
  run_ok(command({}));
  ingest("dbNSFP4.7a", folder_ / "dbnsfp.tsv.gz");
  EXPECT_TRUE(is_refused(command({}), folder_, {"from dbNSFP4.5a", "Retrain"}));

  std::string text = read_text(folder_ / "dbnsfp.tsv.gz");
  for (const char* column : {"codonpos", "refcodon", "cds_strand"}) text[text.find(column)] = 'x';
  ingest("dbNSFP4.5a", folder_.write("plain.tsv", text));
  EXPECT_TRUE(is_refused(command({}), folder_, {"reads the codons around a variant"}));
}

TEST(ScoreColumn, GivesATieToVkorc1RatherThanItsReadthrough) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const Scratch folder;
  run_ok({"ingest", "--features", "dbnsfp4", "-o", folder / "store.h5",
          reference_file("dbnsfp/dbNSFP4.2a_11genes.tsv.gz")});
  const Outcome scored = run_ok({"score", "--store", folder / "store.h5", "--column", "MetaRNN_score"});
  EXPECT_THAT(scored.err, testing::HasSubstr("28,800  missense alleles scored"));
  EXPECT_NE(scored.out.find("16\t31094582\tT\tG\tS\tR\tVKORC1\tENST00000394975\t0.8963"), std::string::npos);
  EXPECT_TRUE(is_refused(
      {"score", "--store", folder / "store.h5", "--model", reference_file("keras/RNN_DNN_adam.h5")}, folder,
      {"Keras", "--column MetaRNN_score"}));
}

TEST(Predict, MatchesTensorFlowOnTheAuthorsWeights) {
  SKIP_WITHOUT_REFERENCE_DATA();
  for (const auto& [model, data] : {std::pair{"keras/RNN_DNN_adam.h5", "keras/snv_expected.h5"},
                                    std::pair{"keras/RNN_DNN_indel_adam.h5", "keras/indel_expected.h5"}}) {
    const std::string printed =
        run_ok({"predict", "--model", reference_file(model), "--data", reference_file(data)}).out;
    const std::vector<std::string_view> scores = split(trim(printed), '\n');
    const std::vector<float> expected = Hdf5Reader(reference_file(data)).read<float>("/score");
    ASSERT_EQ(scores.size(), expected.size());
    for (size_t i = 0; i < scores.size(); ++i)
      ASSERT_NEAR(parse_number(scores[i]).value(), expected[i], 2e-5) << data << ' ' << i;
  }
  const Scratch folder;
  EXPECT_TRUE(is_refused({"predict", "--model", reference_file("keras/RNN_DNN_adam.h5"), "--data",
                          reference_file("keras/indel_expected.h5")},
                         folder, {"58 rows of 28 features", "takes 11 rows"}));
}

TEST(Completion, OffersCommandsFlagsAndFixedValuesInBash) {
  const Scratch folder;
  const std::string script = folder.write("completion.bash", run_ok({"completion", "bash"}).out);
  const auto complete = [&](const Words& typed) {
    const std::string driver =
        R"(source "$0"; COMP_WORDS=(metarnn "$@"); COMP_CWORD=$#; _metarnn; echo -n "${COMPREPLY[*]}")";
    return run_command(Words{"bash", "-c", driver, script} + typed).out;
  };
  EXPECT_EQ(complete({"ann"}), "annotate");
  EXPECT_EQ(complete({"assoc", "wa"}), "wald");
  EXPECT_EQ(complete({"score", "--store", "x.h5", "--sh"}), "--shard");
  EXPECT_EQ(complete({"score", "--transcripts", ""}), "max canonical all");
  EXPECT_EQ(complete({"score", "--store", ""}), "");
}

}  // namespace
}  // namespace metarnn::test
