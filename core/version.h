#pragma once

#include <string_view>

namespace metarnn {

std::string_view program_version();

}  // namespace metarnn
