#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bench/rates/benchmark.h"
#include "core/text.h"
#include "core/version.h"

namespace metarnn::bench {
namespace {

// How much of each limit is reached.
struct Shares {
  Shares(const Rates& rates, const Limits& limits)
      : arithmetic(rates.kernel * rates.work.multiply_adds / limits.multiply_adds),
        memory(rates.kernel * rates.work.bytes / limits.memory_bytes),
        link(limits.upload_bytes > 0 ? rates.from_host * rates.uploaded_bytes / limits.upload_bytes : 0) {}

  double arithmetic;
  double memory;
  double link;
};

std::string millions(double rate) {
  return fmt::format("{:.{}f}", rate / 1e6, rate < 1e6 ? 3 : rate < 1e8 ? 2 : 0);
}
std::string percent(double share) {
  return fmt::format("{:.1f}%", 100 * share);
}

std::string device_table(const DeviceResult& device) {
  const Limits& limits = device.limits;
  const bool is_gpu = limits.upload_bytes > 0;
  std::string text = fmt::format("\n{}\nLimits: {:.0f} billion multiply-adds a second, memory {:.1f} GB/s",
                                 device.device, limits.multiply_adds / 1e9, limits.memory_bytes / 1e9);
  text += is_gpu ? fmt::format(", PCIe {:.1f} GB/s\n", limits.upload_bytes / 1e9) : "\n";
  const auto add_line = [&](const std::array<std::string, 8>& cells) {
    text += fmt::format("{:<9} {:<13} {:>8} {:>11} {:>7}", cells[0], cells[1], cells[2], cells[3], cells[4]);
    if (is_gpu) text += fmt::format(" {:>10} {:>7}", cells[5], cells[6]);
    text += fmt::format(" {:>11}\n", cells[7]);
  };
  add_line({"shape", "path", "kernel", "arithmetic", "memory", "from host", "PCIe", "end to end"});
  for (const auto& [model, rates, end_to_end] : device.shapes) {
    const Shares shares(rates, limits);
    add_line({model.name, rates.path.substr(0, rates.path.find(',')), millions(rates.kernel),
              percent(shares.arithmetic), percent(shares.memory), millions(rates.from_host),
              percent(shares.link), end_to_end ? millions(*end_to_end) : "."});
  }
  return text;
}

nlohmann::ordered_json shape_json(const ShapeResult& shape, const Limits& limits) {
  const Shares shares(shape.rates, limits);
  nlohmann::ordered_json json;
  json["shape"] = shape.model.name;
  json["model"] = shape.model.shape.text();
  json["path"] = shape.rates.path;
  json["multiply_adds_per_variant"] = shape.rates.work.multiply_adds;
  json["bytes_per_variant"] = shape.rates.work.bytes;
  json["kernel"] = shape.rates.kernel;
  json["arithmetic_share"] = shares.arithmetic;
  json["memory_share"] = shares.memory;
  if (limits.upload_bytes > 0) {
    json["from_host"] = shape.rates.from_host;
    json["pcie_share"] = shares.link;
  }
  if (shape.end_to_end) json["end_to_end"] = *shape.end_to_end;
  return json;
}

}  // namespace

std::string as_text(const BenchmarkResult& result) {
  std::string text =
      fmt::format("metarnn {}, {} thread{} of {}\n", program_version(), result.threads,
                  result.threads == 1 ? "" : "s", result.processor.empty() ? "the CPU" : result.processor);
  if (!result.why_no_gpu.empty()) text += fmt::format("No GPU: {}\n", result.why_no_gpu);
  text += fmt::format(
      "Millions of variants a second, on {} simulated ones, and the share of each limit reached\n",
      with_commas(result.variants));
  for (const DeviceResult& device : result.devices) text += device_table(device);
  return text;
}

std::string as_json(const BenchmarkResult& result) {
  nlohmann::ordered_json json;
  json["version"] = std::string(program_version());
  json["processor"] = result.processor;
  json["threads"] = result.threads;
  json["simulated_variants"] = result.variants;
  if (!result.why_no_gpu.empty()) json["why_no_gpu"] = result.why_no_gpu;
  for (const DeviceResult& device : result.devices) {
    nlohmann::ordered_json own;
    own["device"] = device.device;
    own["multiply_adds_per_second"] = device.limits.multiply_adds;
    own["memory_bytes_per_second"] = device.limits.memory_bytes;
    if (device.limits.upload_bytes > 0) own["pcie_bytes_per_second"] = device.limits.upload_bytes;
    for (const ShapeResult& shape : device.shapes) own["shapes"].push_back(shape_json(shape, device.limits));
    json["devices"].push_back(own);
  }
  return json.dump(2) + '\n';
}

}  // namespace metarnn::bench
