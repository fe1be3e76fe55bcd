// A device whose first scores are compared with another's, so that a faulty GPU, driver or kernel stops the
// run.
#pragma once

#include <memory>

#include "core/model/scorer.h"

namespace metarnn {

inline constexpr float kDeviceTolerance = 1e-4F;

// Each scorer compares an even sample of each batch with `trusted`'s scores until 256 have agreed, and throws
// std::runtime_error at a difference over the tolerance. No batch is returned unchecked before then.
std::unique_ptr<Device> checked_device(std::unique_ptr<Device> device, std::shared_ptr<const Device> trusted);

}  // namespace metarnn
