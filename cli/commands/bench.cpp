#include "bench/rates/benchmark.h"
#include "cli/commands.h"
#include "core/io/text_writer.h"
#include "simulate/genome.h"

namespace metarnn::cli {
namespace {

struct Options {
  bench::BenchmarkRequest request;
  std::optional<uint64_t> variants;
  std::string device;
  bool json = false;
};

void run_bench(Options& options, const Run& run) {
  bench::BenchmarkRequest& request = options.request;
  request.gpus = choose_gpus(options.device);
  request.on_cpu = options.device == "auto" || options.device == "cpu";
  request.effort.threads = run.threads();
  request.variants = options.variants.value_or(request.gpus.gpus.empty() ? 2'000'000 : 20'000'000);
  const bench::BenchmarkResult result =
      bench::run_benchmark(request, [&](const std::string& step) { run.say(step); });
  TextWriter output("-");
  output.write(options.json ? as_json(result) : as_text(result));
  output.commit();
  run.summarize({}, "Done");
}

}  // namespace

void add_bench(Command& program) {
  Command command = program.add("bench", "Measure how fast this machine's CPU and GPUs score; needs no data",
                                "metarnn bench --shapes 16,indel --json");
  auto& options = command.storage<Options>();
  std::vector<std::string> names;
  for (const bench::NamedShape& shape : bench::benchmark_shapes()) names.push_back(shape.name);
  command.option("--shapes", options.request.shapes, "The models to time; all by default")
      .comma_separated()
      .choices(names);
  command
      .option("--variants", options.variants,
              "In the simulated store: 2 million by default, and 20 million with a GPU")
      .range(simulate::kFewestVariants, simulate::kMostVariants);
  command.option("--seconds", options.request.effort.seconds, "The least time for each figure").range(0, 60);
  command.flag("--json", options.json, "Print JSON in place of tables");
  command.device(options.device);
  command.action([&options](const Run& run) { run_bench(options, run); });
}

}  // namespace metarnn::cli
