// One suite for every device, against the scalar reference.
#include <cmath>

#include "core/io/ingest.h"
#include "core/io/source_parser.h"
#include "core/random.h"
#include "simulate/rows.h"
#include "tests/infer/device_cases.h"
#include "tests/support/models.h"
#include "tests/support/reference.h"

namespace metarnn::test {
namespace {

constexpr double kTolerance = 2e-5;

using Scores = std::map<reference::Source::Key, double>;

Scores score_all(const Device& device, const Store& store, const Model& model) {
  const std::unique_ptr<Scorer> scorer = device.scorer(model, store.columns().features);
  const std::unique_ptr<Scorer::Lane> lane = scorer->open_lane();
  Planner planner;
  Block block;
  Scores scores;
  for (size_t index = 0; index < store.blocks().size(); ++index) {
    store.read_block(index, block);
    store.read_codes(index, block, lane->codes(block.rows.size()));
    const Plan& plan = planner.plan(block);
    const std::span<const float> entry_scores = lane->score(plan);
    for (uint32_t r = 0; r < block.rows.size(); ++r) {
      const Row& row = block.rows[r];
      if (plan.answers.by_row[r] == kNoEntry) continue;
      const std::span<const Placement> set = block.placements_of(row);
      for (size_t p = 0; p < set.size(); ++p) {
        const std::string& id = store.transcripts(block.contig)[set[p].transcript].id;
        scores[{{block.contig, row.position}, row.alt, id}] = entry_scores[plan.answers.at(r, p)];
      }
    }
  }
  return scores;
}

// Infinite if the two differ in what they score, or if a score is NaN.
double largest_difference(const Scores& found, const Scores& expected) {
  if (found.size() != expected.size() || found.empty()) return INFINITY;
  double largest = 0;
  for (auto a = found.begin(), b = expected.begin(); a != found.end(); ++a, ++b) {
    if (a->first != b->first || std::isnan(a->second)) return INFINITY;
    largest = std::max(largest, std::abs(a->second - b->second));
  }
  return largest;
}

// A simulated genome in which the awkward cases are common, as a store and as the reference's source.
struct Simulated {
  // `columns` features are stored, repeating the simulated ones under new names if need be.
  Simulated(uint64_t variants, uint64_t seed, size_t block_rows, size_t columns = 28) {
    const std::vector<Column>& simulated = simulate::store_columns().features;
    StoreColumns stored;
    for (size_t i = 0; i < columns; ++i)
      stored.features.emplace_back(simulated[i % simulated.size()]).name += std::to_string(i);
    StoreWriter writer(folder / "store.h5", stored, block_rows);
    std::vector<Code> codes(columns);
    simulate::for_each_row(simulate::Genome({variants, seed, true}), [&](SourceRow row) {
      for (size_t i = 0; i < columns; ++i) codes[i] = row.features[i % simulated.size()];
      row.features = codes;
      writer.add(row);
      source.add(row);
    });
    writer.finish({.assembly = Assembly::grch38});
    store.emplace(folder / "store.h5");
  }

  double error(const Device& device, const Model& model) const {
    return largest_difference(score_all(device, *store, model),
                              source.scores(store->columns().features, model));
  }

  Scratch folder;
  reference::Source source;
  std::optional<Store> store;
};

class Scoring : public testing::TestWithParam<DeviceCase> {
 protected:
  void SetUp() override {
    device_ = GetParam().open();
    if (!device_) GTEST_SKIP() << "this machine has no such device";
  }

  std::unique_ptr<Device> device_;
};

TEST_P(Scoring, MatchesTheReferenceAcrossJunctionsOverlapsAndBlockBorders) {
  uint64_t seed = 0;
  for (const size_t block_rows : {3, 100, 5000}) {
    const Simulated genome(block_rows == 3 ? 400 : 1500, ++seed, block_rows);
    EXPECT_LT(genome.error(*device_, random_model(*genome.store, {.gru = {16}}, seed)), kTolerance)
        << block_rows;
  }
}

TEST_P(Scoring, MatchesTheReferenceForOtherShapesAndEnsembles) {
  const Simulated genome(150, 7, 100);
  for (const Shape& shape : std::vector<Shape>{{.gru = {32}, .dense = {16}},
                                               {.gru = {64}},
                                               {.gru = {7}, .dense = {50, 3, 128}},
                                               {.gru = {16, 48}, .dense = {32}},
                                               {.gru = {20, 16, 5}}}) {
    EXPECT_LT(genome.error(*device_, random_model(*genome.store, shape)), kTolerance) << shape.text();
  }
  EXPECT_LT(genome.error(*device_, random_model(*genome.store, {.gru = {16}}, 2, 3)), kTolerance);
}

TEST_P(Scoring, TakesAnyNumberOfColumnsAndAnyChoiceOfThem) {
  for (const size_t columns : {1, 17, 64, 70}) {
    const Simulated genome(150, columns, 1000, columns);
    Model model = random_model(*genome.store);
    EXPECT_LT(genome.error(*device_, model), kTolerance) << columns;

    std::vector<size_t> chosen;
    for (size_t i = columns; i > 0; i -= std::min<size_t>(i, 3)) chosen.push_back(i - 1);
    model.preprocessing = model.preprocessing.select(chosen);
    model.members = {random_network({VariantKind::snv, chosen.size(), {16}}, 1)};
    EXPECT_LT(genome.error(*device_, model), kTolerance) << columns;
  }
}

TEST_P(Scoring, StaysRightWhereGatesSaturate) {
  const Simulated genome(150, 3, 1000);
  Model model = random_model(*genome.store);
  for (GruWeights& weights : model.members[0].gru[0]) {
    for (size_t i = 0; i < weights.input_bias.size(); i += 2)
      weights.input_bias[i] *= std::pow(10.0F, static_cast<float>(i % 11));
  }
  EXPECT_LT(genome.error(*device_, model), kTolerance);
}

TEST_P(Scoring, MatchesTheReferenceOnWindowsOfBothKindsWithAnyMask) {
  Random random(11);
  for (const VariantKind kind :
       {VariantKind::snv, VariantKind::indel, VariantKind::snv, VariantKind::indel}) {
    Shape shape{kind, static_cast<size_t>(random.between(1, 40))};
    shape.gru.resize(random.between(1, 3));
    shape.dense.resize(random.between(0, 3));
    for (size_t& units : shape.gru) units = 8 * random.between(1, 4);
    for (size_t& units : shape.dense) units = 16 * random.between(1, 8);
    const std::vector<Network> members{random_network(shape, random.bits())};

    Windows windows{window_rows(kind), shape.inputs};
    for (size_t w = 0; w < 131; ++w) {
      const double live_share = w == 0 ? 1 : random.uniform(0, 8.0 / static_cast<double>(windows.rows));
      windows.add();
      for (size_t r = 0; r < windows.rows; ++r) {
        if (r != kSnvCenterRow && !random.chance(live_share)) continue;
        for (float& value : windows.unmask(w, r)) value = static_cast<float>(random.normal());
      }
    }
    std::vector<float> scores(windows.size());
    device_->window_scorer(members)->score(windows, scores);
    for (size_t w = 0; w < windows.size(); ++w) {
      ASSERT_NEAR(scores[w], reference::score(members, windows, w), kTolerance)
          << shape.text() << ", window " << w;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Devices, Scoring, testing::ValuesIn(device_cases()),
                         [](const testing::TestParamInfo<DeviceCase>& tested) { return tested.param.name; });

// One test for all devices, because the reference takes seconds here.
TEST(RealGenes, ScoreAsTheReferenceDoesOnEveryDevice) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const Scratch folder;
  const Path input = reference_file("dbnsfp/dbNSFP4.2a_11genes.tsv.gz");
  ingest({read_feature_file(source_file("configs/features/dbnsfp4.yaml")),
          {input},
          folder / "store.h5",
          {},
          1000});
  const Store store(folder / "store.h5");

  reference::Source source;
  TableReader table(input, source_table_options());
  const SourceParser parser(table.layout(), store.columns(), {});
  ParsedRows rows;
  for (LineChunk chunk; table.lines().next_chunk(chunk, 1 << 20);) {
    parser.parse(chunk, rows);
    for (size_t i = 0; i < rows.size(); ++i) source.add(rows[i]);
  }
  ASSERT_EQ(source.alleles().size(), 28800U);

  const Model model = random_model(store);
  const Scores expected = source.scores(store.columns().features, model);
  for (const DeviceCase& device_case : device_cases()) {
    if (const std::unique_ptr<Device> device = device_case.open()) {
      const double difference = largest_difference(score_all(*device, store, model), expected);
      EXPECT_LT(difference, kTolerance) << device_case.name;
      RecordProperty(device_case.name, testing::PrintToString(difference));
    }
  }
}

}  // namespace
}  // namespace metarnn::test
