// This machine's processor, and what it can do at most.
#pragma once

#include <string>

#include "bench/rates/timing.h"

namespace metarnn::bench {

// "AMD EPYC 7R13 Processor"; empty where the system does not say.
std::string processor_name();
Limits cpu_limits(const Effort& effort);

}  // namespace metarnn::bench
