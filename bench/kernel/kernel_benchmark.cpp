// The CPU paths on one thread, for bench/scoring.py and for profiling.
//
//   kernel_benchmark [--benchmark_...] STORE MODEL GRU_UNITS DENSE_UNITS [INDEL_ROWS]
//
// It writes a model of that shape with random weights to MODEL, for the peers to run. Units are lists such as
// 128,128, or "" for none. With INDEL_ROWS it is an indel model, timed on windows with that many live rows.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "core/error.h"
#include "core/io/model_file.h"
#include "core/io/store.h"
#include "core/random.h"
#include "core/text.h"
#include "infer/cpu_device.h"

namespace metarnn {
namespace {

// More than any cache holds.
constexpr size_t kMostBlocks = 64;

struct LoadedBlock {
  Block block;
  std::vector<Code> codes;
  Plan plan;
  int64_t variants;
};

std::vector<LoadedBlock> load_blocks(const Store& store) {
  std::vector<LoadedBlock> blocks(std::min(kMostBlocks, store.blocks().size()));
  for (size_t i = 0; i < blocks.size(); ++i) {
    LoadedBlock& loaded = blocks[i];
    store.read_block(i, loaded.block);
    loaded.codes.resize(loaded.block.rows.size() * store.columns().features.size());
    store.read_codes(i, loaded.block, loaded.codes);
    loaded.plan = Planner().plan(loaded.block);
    loaded.variants = store.blocks()[i].missense_rows;
  }
  return blocks;
}

// Decoding, imputing, standardising and the network, and with `plans` the planning of windows too. Reading a
// block into the lane is not timed, as building windows is not for the peers.
void time_blocks(benchmark::State& state, const Scorer& scorer, const std::vector<LoadedBlock>& blocks,
                 bool plans) {
  const std::unique_ptr<Scorer::Lane> lane = scorer.open_lane();
  Planner planner;
  int64_t variants = 0;
  size_t next = 0;
  while (state.KeepRunning()) {
    state.PauseTiming();
    const LoadedBlock& loaded = blocks[next++ % blocks.size()];
    std::copy(loaded.codes.begin(), loaded.codes.end(), lane->codes(loaded.block.rows.size()).begin());
    state.ResumeTiming();
    benchmark::DoNotOptimize(lane->score(plans ? planner.plan(loaded.block) : loaded.plan).data());
    variants += loaded.variants;
  }
  state.SetItemsProcessed(variants);
  state.SetLabel(scorer.description());
}

void time_indels(benchmark::State& state, const Model& model, size_t live_rows) {
  Random random(1);
  Windows windows{kIndelWindowRows, model.shape().inputs};
  while (windows.size() < 1024) {
    const size_t window = windows.add();
    for (size_t row = 0; row < std::min(live_rows, windows.rows); ++row) {
      for (float& value : windows.unmask(window, row)) value = static_cast<float>(random.normal());
    }
  }
  const std::unique_ptr<WindowScorer> scorer = cpu_device()->window_scorer(model.members);
  std::vector<float> scores(windows.size());
  while (state.KeepRunning()) scorer->score(windows, scores);
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(windows.size()));
}

std::vector<size_t> units_in(std::string_view list) {
  std::vector<size_t> units;
  while (!list.empty()) units.push_back(parse_integer(take_until(list, ',')).value());
  return units;
}

void run(std::span<char*> arguments) {
  if (arguments.size() < 4) reject("usage: kernel_benchmark STORE MODEL GRU_UNITS DENSE_UNITS [INDEL_ROWS]");
  const Store store(arguments[0]);
  const VariantKind kind = arguments.size() > 4 ? VariantKind::indel : VariantKind::snv;
  const Shape shape{kind, store.columns().features.size(), units_in(arguments[2]), units_in(arguments[3])};
  const Model model{{random_network(shape, 1)}, store.fit_preprocessing()};
  write_model(arguments[1], model, {});

  if (kind == VariantKind::indel) {
    benchmark::RegisterBenchmark("kernel", time_indels, model, units_in(arguments[4]).at(0));
    benchmark::RunSpecifiedBenchmarks();
    return;
  }
  const std::vector<LoadedBlock> blocks = load_blocks(store);
  const std::unique_ptr<Scorer> scorer = cpu_device()->scorer(model, store.columns().features);
  benchmark::RegisterBenchmark("kernel", time_blocks, std::cref(*scorer), std::cref(blocks), false);
  benchmark::RegisterBenchmark("kernel_and_plan", time_blocks, std::cref(*scorer), std::cref(blocks), true);
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace metarnn

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  metarnn::run(std::span(argv, argc).subspan(1));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
