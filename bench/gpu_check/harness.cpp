// What scripts/gpu-check runs on the first GPU. It prints one JSON object a line, for report.py.
//
//   harness check|time full|small
//
// `check` exits 1 if a score is wrong. The small sizes are for compute-sanitizer and for the emulated grid.
#include <algorithm>
#include <cmath>
#include <future>
#include <iostream>
#include <thread>

#include "bench/gpu_check/random_blocks.h"
#include "bench/rates/gpu_rates.h"
#include "cuda/gpu_device.h"
#include "tests/support/reference.h"

namespace metarnn::bench {
namespace {

// What the CPU is held to as well, so the two are within 4e-5 of each other.
constexpr double kTolerance = 2e-5;

struct Case {
  Shape shape;
  size_t columns = 28;
  size_t members = 1;
};

// Every fused kernel, with and without padding, then the general path up to states that spill.
const std::vector<Case> kCases{
    {{.gru = {16}}},
    {{.gru = {16}, .dense = {64, 20}}, 28, 2},
    {{.gru = {9}}, 33},
    {{.gru = {32}}, 32},
    {{.gru = {24}, .dense = {16}}, 64},
    {{.gru = {48}}, 5},
    {{.gru = {64}, .dense = {128, 128}}, 64},
    {{.gru = {20, 16}, .dense = {30}}, 70, 2},
    {{.gru = {144}}},
    {{.kind = VariantKind::indel, .gru = {16, 128}}},
    {{.gru = {400}}},
};

size_t largest_units(const Shape& shape) {
  return std::ranges::max(shape.gru);
}

double window_error(const Device& device, const Model& model, size_t count, size_t sample) {
  const Windows windows = random_windows(model.shape(), count, 1);
  std::vector<float> scores(count);
  device.window_scorer(model.members)->score(windows, scores);
  double largest = 0;
  for (size_t window = 0; window < count; window += 1 + count / sample) {
    largest =
        std::max(largest, std::abs(scores[window] - test::reference::score(model.members, windows, window)));
  }
  return largest;
}

double case_error(const Device& device, const Case& tested, bool small) {
  const bool is_wide = largest_units(tested.shape) > 64;
  const size_t codons = !small ? 2000 : is_wide ? 1 : 60;
  const Workload workload =
      random_workload({.codons = codons, .columns = tested.columns, .awkward = true, .most_alleles = 5});
  const Model model = workload.model(tested.shape, tested.members);
  const size_t sample = small ? 50 : is_wide ? 200 : 2000;
  if (tested.shape.kind == VariantKind::indel) return window_error(device, model, 2 * codons + 1, sample);
  const std::unique_ptr<Scorer> scorer = device.scorer(model, workload.columns);
  const std::unique_ptr<Scorer::Lane> lane = scorer->open_lane();
  return largest_error(score_block(*lane, workload.blocks[0], tested.columns), model, workload,
                       workload.blocks[0], sample);
}

// A genome's worth of variants from many threads. Every score of a block is checked against the reference,
// and every repeat must equal the first bit for bit, which a race would spoil.
double genome_error(const Device& device, bool small) {
  const size_t threads = small ? 2 : 12;
  const Workload workload = random_workload({.blocks = threads, .codons = small ? 20U : 5000U});
  const size_t variants = small ? 400 : 84'000'000;
  const Model model = workload.model({.gru = {16}});
  const std::unique_ptr<Scorer> scorer = device.scorer(model, workload.columns);
  const auto error_of = [&](const PlannedBlock& block) {
    const std::unique_ptr<Scorer::Lane> lane = scorer->open_lane();
    const std::span<const float> scores = score_block(*lane, block, workload.columns.size());
    const std::vector<float> first(scores.begin(), scores.end());
    for (size_t done = block.variants; done < variants / threads; done += block.variants) {
      if (!std::ranges::equal(lane->score(block.plan), first)) return double{INFINITY};
    }
    return largest_error(first, model, workload, block);
  };
  std::vector<std::future<double>> errors(threads);
  for (size_t i = 0; i < threads; ++i)
    errors[i] = std::async(std::launch::async, error_of, std::cref(workload.blocks[i]));
  double largest = 0;
  for (std::future<double>& error : errors) largest = std::max(largest, error.get());
  return largest;
}

bool check_all(const std::shared_ptr<const gpu::Gpu>& gpu, bool small) {
  bool passed = true;
  const auto report = [&](const std::string& name, double error) {
    passed &= error <= kTolerance;
    std::cout << R"({"check": ")" << name << R"(", "error": )" << std::min(error, 1.0) << R"(, "passed": )"
              << std::boolalpha << (error <= kTolerance) << "}\n";
  };
  const std::unique_ptr<Device> device = gpu::gpu_device(gpu, gpu::GpuPath::without_fallback);
  for (const Case& tested : kCases) {
    report(tested.shape.text() + "; " + std::to_string(tested.columns) + " inputs, " +
               std::to_string(tested.members) +
               (tested.shape.kind == VariantKind::snv ? " in the ensemble" : " in the ensemble, indels"),
           case_error(*device, tested, small));
  }
  report(small ? "repeats on two threads" : "84 million variants on 12 threads",
         genome_error(*device, small));
  return passed;
}

std::string json_list(const std::vector<size_t>& numbers) {
  std::string text;
  for (const size_t number : numbers) text += (text.empty() ? "" : ", ") + std::to_string(number);
  return "[" + text + "]";
}

void time_all(const std::shared_ptr<const gpu::Gpu>& gpu, bool small) {
  const Effort effort =
      small ? Effort{0, 1, 16} : Effort{0.4, std::clamp(std::thread::hardware_concurrency(), 4U, 12U)};
  const Limits limits = gpu_limits(*gpu, effort);
  std::cout << R"({"gpu": ")" << gpu->description() << R"(", "multiply_adds": )" << limits.multiply_adds
            << R"(, "memory_bytes": )" << limits.memory_bytes << R"(, "upload_bytes": )"
            << limits.upload_bytes << "}\n";

  const Workload workload = random_workload({.blocks = effort.threads, .codons = small ? 1U : 5000U});
  for (const auto& [name, shape] : benchmark_shapes()) {
    if (small && largest_units(shape) > 32 && shape.kind == VariantKind::snv) continue;
    const Model model = workload.model(shape);
    const Rates rates = gpu_rates(gpu, model, workload, effort);
    // cuDNN is given indel windows of only their mean live length.
    const size_t indel_rows = static_cast<size_t>(rates.work.bytes) / sizeof(float) / model.shape().inputs;
    std::cout << R"({"shape": ")" << shape.text() << R"(", "path": ")" << rates.path << R"(", "is_indel": )"
              << std::boolalpha << (shape.kind == VariantKind::indel) << R"(, "rows": )"
              << (shape.kind == VariantKind::indel ? indel_rows : kSnvWindowRows) << R"(, "inputs": )"
              << model.shape().inputs << R"(, "gru": )" << json_list(shape.gru) << R"(, "dense": )"
              << json_list(shape.dense) << R"(, "multiply_adds": )" << rates.work.multiply_adds
              << R"(, "uploaded_bytes": )" << rates.uploaded_bytes << R"(, "kernel": )" << rates.kernel
              << R"(, "from_host": )" << rates.from_host << "}\n";
  }
}

int run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 2 || (arguments[0] != "check" && arguments[0] != "time") ||
      (arguments[1] != "full" && arguments[1] != "small")) {
    std::cerr << "usage: harness check|time full|small\n";
    return 2;
  }
  std::cout << std::unitbuf;
  const std::shared_ptr<const gpu::Gpu> gpu(metarnn_open_gpu(0));
  if (arguments[0] == "check") return check_all(gpu, arguments[1] == "small") ? 0 : 1;
  time_all(gpu, arguments[1] == "small");
  return 0;
}

}  // namespace
}  // namespace metarnn::bench

int main(int argc, char** argv) {
  try {
    return metarnn::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
