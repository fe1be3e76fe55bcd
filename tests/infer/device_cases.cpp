#include "tests/infer/device_cases.h"

#include <hwy/targets.h>

#include "infer/cpu_device.h"

namespace metarnn::test {
namespace {

std::unique_ptr<Device> cpu_with(int64_t targets, CpuPath path) {
  const int64_t available = hwy::SupportedTargets() & targets;
  if (available == 0) return nullptr;
  hwy::SetSupportedTargetsForTest(available);
  std::unique_ptr<Device> device = cpu_device(path);
  hwy::SetSupportedTargetsForTest(0);
  return device;
}

}  // namespace

std::vector<DeviceCase> device_cases() {
  std::vector<DeviceCase> cases;
  const std::vector<std::pair<std::string, int64_t>> instruction_sets{{"Avx512", HWY_AVX3},
                                                                      {"Avx2", HWY_AVX2},
                                                                      {"Sse4", HWY_SSE4},
                                                                      {"Neon", HWY_NEON},
                                                                      {"Plain", HWY_EMU128 | HWY_SCALAR}};
  for (const auto& set : instruction_sets) {
    cases.push_back({set.first + "Fused", [set] { return cpu_with(set.second, CpuPath::fastest); }});
    cases.push_back({set.first + "General", [set] { return cpu_with(set.second, CpuPath::general); }});
  }
  return cases;
}

}  // namespace metarnn::test
