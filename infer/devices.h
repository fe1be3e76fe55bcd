// Choosing where to score, from the text of --device.
#pragma once

#include <memory>
#include <string_view>

#include "core/model/scorer.h"

namespace metarnn {

// `choice` is auto, cpu, cuda (the first GPU), cuda:N, or a list such as cuda:0,1, whose GPUs split the work.
// `auto` takes the first usable GPU, or else the CPU, whose description() then says why: print it. No CUDA
// library is loaded for the CPU. Throws InputError for other text, or if a GPU that is asked for is unusable.
//
// A GPU's first scores are compared with the CPU's, and a mismatch throws.
std::unique_ptr<Device> open_device(std::string_view choice);

struct ChosenGpus;
std::unique_ptr<Device> open_device(const ChosenGpus& chosen);

}  // namespace metarnn
