// Everything in a GRU step but its matrix products, in one pass, forward and backward. The equations and the
// order of the gates are in core/model/network.h.
#pragma once

#include <cstddef>

namespace metarnn {

// What a step keeps for the backward pass.
struct GruStep {
  size_t windows;
  size_t units;
  float* gates;           // [windows, 3 x units]: W x on the way in; r, z and n from then on
  float* candidate;       // [windows, units]: Un h + cn
  const float* previous;  // [windows, units]: h
};

// `recurrent` is U h, [windows, 3 x units]. Fills the step's gates and candidate, and `state`.
void gru_step_forward(const GruStep& step, const float* recurrent, const float* input_bias,
                      const float* recurrent_bias, float* state);

// Gradients of the loss.
struct GruStepGradients {
  const float* state;  // [windows, units], given
  float* input;        // [windows, 3 x units]: by W x + b
  float* recurrent;    // [windows, 3 x units]: by U h + c
  float* previous;     // [windows, units]: what reaches h without passing through U is added; may be null
};

void gru_step_backward(const GruStep& step, const GruStepGradients& gradients);

}  // namespace metarnn
