// Every way of scoring that this machine might have, for the suite that they all share.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/model/scorer.h"

namespace metarnn::test {

struct DeviceCase {
  std::string name;
  // Null where this machine lacks the device.
  std::function<std::unique_ptr<Device>()> open;
};

std::vector<DeviceCase> device_cases();

}  // namespace metarnn::test
