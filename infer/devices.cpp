#include "infer/devices.h"

#include "core/text.h"
#include "cuda/gpu_device.h"
#include "infer/checked_device.h"
#include "infer/cpu_device.h"
#include "infer/gpus.h"
#include "infer/split_device.h"

namespace metarnn {

std::unique_ptr<Device> open_device(const ChosenGpus& chosen) {
  std::vector<std::unique_ptr<Device>> devices;
  std::vector<std::string> names;
  for (const auto& gpu : chosen.gpus) {
    devices.push_back(checked_device(gpu::gpu_device(gpu), cpu_device()));
    names.push_back(gpu->description());
  }
  if (devices.empty()) {
    devices.push_back(cpu_device());
    names.push_back(devices[0]->description() + (chosen.why_none.empty() ? "" : ", as " + chosen.why_none));
  }
  return split_device(std::move(devices), join(names, " and "));
}

std::unique_ptr<Device> open_device(std::string_view choice) {
  return open_device(choose_gpus(choice));
}

}  // namespace metarnn
