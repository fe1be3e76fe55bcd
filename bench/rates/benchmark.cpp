#include "bench/rates/benchmark.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "bench/rates/cpu_limits.h"
#include "bench/rates/gpu_rates.h"
#include "core/error.h"
#include "core/text.h"
#include "infer/devices.h"
#include "infer/score_store.h"
#include "simulate/files.h"

namespace metarnn::bench {
namespace {

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::error_code error;
    std::string name = std::filesystem::temp_directory_path(error) / "metarnn-bench-XXXXXX";
    if (!error && mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
    if (error)
      reject("cannot make a temporary folder: {}. Set TMPDIR to a folder that you may write in",
             error.message());
    path_ = name;
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  Path operator/(std::string_view name) const { return path_ / name; }

 private:
  Path path_;
};

// The fullest blocks, since a small genome has many that a chromosome's end cuts short.
Workload read_workload(const Store& store, size_t most_blocks) {
  const std::span<const BlockSummary> summaries = store.blocks();
  std::vector<size_t> order(summaries.size());
  for (size_t index = 0; index < order.size(); ++index) order[index] = index;
  std::ranges::sort(order, std::greater(), [&](size_t index) { return summaries[index].own_rows; });
  order.resize(std::min(order.size(), most_blocks));

  Workload workload{store.columns().features, store.fit_preprocessing()};
  Planner planner;
  Block block;
  for (const size_t index : order) {
    store.read_block(index, block);
    PlannedBlock& planned = workload.blocks.emplace_back();
    planned.codes.resize(block.rows.size() * workload.columns.size());
    store.read_codes(index, block, planned.codes);
    planned.plan = planner.plan(block);
    planned.variants = summaries[index].missense_rows;
  }
  return workload;
}

Rates cpu_rates(const Device& cpu, const Model& model, const Workload& workload, const Effort& effort) {
  if (model.shape().kind == VariantKind::indel) {
    const Windows windows = random_windows(model.shape(), 256, 1);
    return {"general path", work_for(model.shape(), windows),
            window_rate(*cpu.window_scorer(model.members), windows, effort)};
  }
  const std::unique_ptr<Scorer> scorer = cpu.scorer(model, workload.columns);
  return {scorer->description(), work_for(model.shape(), workload), lane_rate(*scorer, workload, effort)};
}

class Benchmark {
 public:
  Benchmark(const BenchmarkRequest& request, const Store& store, Path table)
      : request_(request),
        store_(store),
        table_(std::move(table)),
        workload_(read_workload(store, request.effort.threads)) {}

  // `chosen` is one GPU, or none for the CPU.
  DeviceResult run(const ChosenGpus& chosen, const std::function<void(const std::string&)>& say) const {
    const Effort& effort = request_.effort;
    const std::unique_ptr<Device> device = open_device(chosen);
    const bool is_cpu = chosen.gpus.empty();
    DeviceResult result{device->description(),
                        is_cpu ? cpu_limits(effort) : gpu_limits(*chosen.gpus[0], effort)};
    for (const NamedShape& named : benchmark_shapes()) {
      if (!request_.shapes.empty() && std::ranges::count(request_.shapes, named.name) == 0) continue;
      say(fmt::format("Timing {} on {}", named.shape.text(), result.device));
      const Model model = workload_.model(named.shape);
      const Rates rates = is_cpu ? cpu_rates(*device, model, workload_, effort)
                                 : gpu_rates(chosen.gpus[0], model, workload_, effort);
      result.shapes.push_back({named, rates});
      if (named.shape.kind == VariantKind::snv) {
        result.shapes.back().end_to_end = end_to_end(*device, model, is_cpu ? rates.kernel : rates.from_host);
      }
    }
    return result;
  }

 private:
  // A slow model scores only a shard of the store, though one with a block for every thread.
  double end_to_end(const Device& device, const Model& model, double expected_rate) const {
    const Effort& effort = request_.effort;
    const double wanted =
        std::max(4 * effort.seconds * expected_rate, static_cast<double>(effort.threads * kBlockRows));
    ScoreRequest request{table_};
    request.shard.count = 1 + static_cast<uint32_t>(static_cast<double>(request_.variants) / wanted);
    const std::unique_ptr<Scorer> scorer = device.scorer(model, workload_.columns);
    const auto score = [&] {
      const size_t alleles = score_store(store_, model, *scorer, request).entries().front().second;
      remove(table_);
      return alleles;
    };
    return rate_of(effort.seconds, 1, [&](size_t) -> Step { return score; });
  }

  const BenchmarkRequest& request_;
  const Store& store_;
  Path table_;
  Workload workload_;
};

}  // namespace

BenchmarkResult run_benchmark(const BenchmarkRequest& request,
                              const std::function<void(const std::string&)>& say) {
  const TemporaryFolder folder;
  say(fmt::format("Simulating {} variants", with_commas(request.variants)));
  simulate::write_store(simulate::Genome({request.variants}), folder / "store.h5");
  const Store store(folder / "store.h5");
  remove(folder / "store.h5");  // it stays open, and an interrupted run then leaves nothing large behind

  BenchmarkResult result{processor_name(), request.effort.threads, 0, request.gpus.why_none};
  for (const BlockSummary& block : store.blocks()) result.variants += block.missense_rows;
  const Benchmark benchmark(request, store, folder / "scores.h5");
  if (request.on_cpu) result.devices.push_back(benchmark.run({}, say));
  for (const auto& gpu : request.gpus.gpus) result.devices.push_back(benchmark.run({{gpu}}, say));
  return result;
}

}  // namespace metarnn::bench
