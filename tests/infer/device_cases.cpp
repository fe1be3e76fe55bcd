#include "tests/infer/device_cases.h"

#include <hwy/targets.h>

#include "cuda/gpu_device.h"
#include "infer/cpu_device.h"
#include "tests/emulator/test_gpus.h"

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

std::unique_ptr<Device> device_on(std::shared_ptr<const gpu::Gpu> gpu, gpu::GpuPath path) {
  return gpu == nullptr ? nullptr : gpu::gpu_device(std::move(gpu), path);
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
  for (const auto& kind : {std::pair("Emulated", &emulated_gpu), std::pair("Cuda", &real_gpu)}) {
    cases.push_back({kind.first + std::string("Fused"),
                     [kind] { return device_on(kind.second(), gpu::GpuPath::fastest); }});
    cases.push_back({kind.first + std::string("General"),
                     [kind] { return device_on(kind.second(), gpu::GpuPath::general); }});
  }
  return cases;
}

}  // namespace metarnn::test
