// Whatever happens to the bytes of a store, model, dataset or table, it gives the same numbers or is refused.
#include "core/dataset/builder.h"
#include "core/error.h"
#include "core/io/dataset_file.h"
#include "core/io/model_file.h"
#include "core/io/score_table.h"
#include "core/random.h"
#include "infer/devices.h"
#include "infer/score_store.h"
#include "simulate/files.h"
#include "tests/support/models.h"

// libhdf5 leaks a little whenever metadata fails its checksum.
extern "C" const char* __lsan_default_suppressions() {  // NOLINT(bugprone-reserved-identifier)
  return "leak:libhdf5";
}

namespace metarnn::test {
namespace {

constexpr int kTrials = 150;

// A flipped bit, a zeroed range of up to two disk blocks, or a cut end.
std::string damaged(std::string bytes, int trial) {
  Random random(trial);
  const size_t at = random.below(bytes.size());
  if (trial % 10 == 0) return bytes.substr(0, at);
  if (trial % 2 == 1) {
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << random.below(8));
  } else {
    std::fill_n(&bytes[at], std::min(size_t{2} << random.below(13), bytes.size() - at), '\0');
  }
  return bytes;
}

class DamagedFile : public testing::Test {
 protected:
  void expect_same_or_refused(const Path& sound,
                              const std::function<std::string(const Path&)>& result_of) const {
    const std::string bytes = read_bytes(sound);
    const std::string expected = result_of(sound);
    ASSERT_GT(expected.size(), 1000U);
    int refused = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      const std::string path = folder_.write("damaged.h5", damaged(bytes, trial));
      try {
        EXPECT_TRUE(result_of(path) == expected) << "trial " << trial;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), testing::StartsWith(path)) << "trial " << trial;
        ++refused;
      }
      std::filesystem::remove(path);
    }
    EXPECT_GT(refused, kTrials / 2);
  }

  std::string scores(const Path& store_path, const Path& model_path,
                     const char* output = "scores.tsv") const {
    const Store store(store_path);
    const Model model = read_model(model_path);
    std::filesystem::remove(folder_ / output);
    score_store(store, model, *device_->scorer(model, store.columns().features),
                {folder_ / output, TranscriptRule::all});
    return read_bytes(folder_ / output);
  }

  static constexpr simulate::Options kGenome{.variants = 500};
  Scratch folder_;
  std::unique_ptr<Device> device_ = open_device("cpu");
  std::string store_ = simulated_store(folder_, kGenome, 200);
  std::string model_ = random_model_file(folder_, store_);
};

TEST_F(DamagedFile, StoreNeverGivesAnotherScore) {
  expect_same_or_refused(store_, [&](const Path& path) {
    score_column(Store(path), "REVEL_score", {folder_ / "column.tsv", TranscriptRule::all});
    return scores(path, model_) + read_bytes(folder_ / "column.tsv");
  });
}

TEST_F(DamagedFile, ModelNeverGivesAnotherScore) {
  expect_same_or_refused(model_, [&](const Path& path) { return scores(store_, path); });
}

TEST_F(DamagedFile, TableNeverGivesAnotherScore) {
  scores(store_, model_, "scores.h5");
  expect_same_or_refused(folder_ / "scores.h5", [](const Path& path) {
    const ScoreTable table(path);
    ScoreTable::Cursor cursor(table);
    ScoredRows rows;
    std::string text = table.origin().model_checksum;
    for (int number = 1; number <= kContigCount; ++number) {
      const Contig contig = contig_number(number);
      cursor.read({contig}, rows);
      for (const ScoredRow& row : rows.rows) {
        const auto other = table.lift().to_other({contig, row.position}).value_or(LiftedLocus{});
        text += fmt::format("\n{} {} {}", row.position.one_based(), other.locus.position.one_based(),
                            letter(row.alt));
        for (const TranscriptScore& score : rows.scores_of(row)) {
          table.origin().append_score(score.score, text += table.transcripts(contig)[score.transcript].id);
        }
      }
    }
    return text;
  });
}

TEST_F(DamagedFile, DatasetNeverGivesOtherExamples) {
  simulate::write_clinvar(simulate::Genome(kGenome), folder_ / "clinvar.vcf");
  const Store store(store_);
  write_dataset(
      folder_ / "data.h5",
      build_dataset(store, store.fit_preprocessing(), LabelOptions{folder_ / "clinvar.vcf"}).dataset, {});
  expect_same_or_refused(folder_ / "data.h5", [](const Path& path) {
    const Dataset dataset = read_dataset(path);
    const auto bytes = [](const auto& values) {
      return std::string(reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes());
    };
    return bytes(dataset.windows.x) + bytes(dataset.windows.mask) + bytes(dataset.labels) +
           bytes(dataset.allele_codes);
  });
}

}  // namespace
}  // namespace metarnn::test
