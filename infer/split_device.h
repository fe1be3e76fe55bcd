// Several devices as one: they take lanes, and batches of windows, in turn.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/model/scorer.h"

namespace metarnn {

std::unique_ptr<Device> split_device(std::vector<std::unique_ptr<Device>> devices, std::string description);

}  // namespace metarnn
