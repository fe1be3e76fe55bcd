// The networks of core/model/network.h as LibTorch modules. See Backend for what these do.
#pragma once

#include "train/backend.h"

namespace metarnn {

std::unique_ptr<Learner> make_window_learner(const Network& initial, const WindowTask& task,
                                             const Engine& engine);
std::vector<float> window_logits(const Network& network, const Windows& windows, const Engine& engine);

}  // namespace metarnn
