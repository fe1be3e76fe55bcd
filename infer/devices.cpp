#include "infer/devices.h"

#include "core/error.h"
#include "core/text.h"
#include "infer/cpu_device.h"

namespace metarnn {

std::unique_ptr<Device> open_device(std::string_view choice) {
  if (choice == "auto" || choice == "cpu") return cpu_device();
  reject("--device is {}, but this build has only the CPU", quote(choice));
}

}  // namespace metarnn
