// One direction of a GRU layer as a single node of the autograd graph, for the CPU. The stock layer records a
// dozen operations for each step, and at these sizes recording them costs more than the arithmetic.
#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

namespace metarnn {

// `x` is [rows, inputs] in the order of a Walk with these step sizes. `weights` are the four of GruWeights,
// in order. Returns the state after each row, [rows, units].
at::Tensor fused_gru(const at::Tensor& x, const std::vector<int64_t>& step_sizes, at::TensorList weights);

}  // namespace metarnn
