// `metarnn bench`: how fast each device scores each shape of model, on a simulated store.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/rates/timing.h"
#include "infer/gpus.h"

namespace metarnn::bench {

struct BenchmarkRequest {
  std::vector<std::string> shapes;  // names from benchmark_shapes(); empty for all
  uint64_t variants = 0;            // in the store
  Effort effort;
  bool on_cpu = true;
  ChosenGpus gpus;
};

struct ShapeResult {
  NamedShape model;
  Rates rates;
  // From the store's file to a score table's. Indels have no such job, since they are scored as they are met.
  std::optional<double> end_to_end;
};

struct DeviceResult {
  std::string device;
  Limits limits;
  std::vector<ShapeResult> shapes;
};

struct BenchmarkResult {
  std::string processor;
  size_t threads = 0;
  uint64_t variants = 0;  // missense
  std::string why_no_gpu;
  std::vector<DeviceResult> devices;
};

// The store and the tables are written in the system's temporary folder. `say` is told what is being timed.
BenchmarkResult run_benchmark(const BenchmarkRequest& request,
                              const std::function<void(const std::string&)>& say);

std::string as_text(const BenchmarkResult& result);
std::string as_json(const BenchmarkResult& result);

}  // namespace metarnn::bench
