#include "train/torch/fused_gru.h"

#include <ATen/ops/mm.h>
#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>

#include "train/torch/gru_gates.h"

namespace metarnn {
namespace {

using at::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

float* row_of(const Tensor& matrix, int64_t row) {
  return matrix.data_ptr<float>() + row * matrix.size(1);
}

// The members of GruStep, for all steps.
struct Tape {
  Tensor gates;
  Tensor candidate;
  Tensor previous;

  GruStep step(int64_t first, int64_t windows) const {
    return {static_cast<size_t>(windows), static_cast<size_t>(previous.size(1)), row_of(gates, first),
            row_of(candidate, first), row_of(previous, first)};
  }
};

struct FusedGru : torch::autograd::Function<FusedGru> {
  static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& input,
                        const Tensor& recurrent, const Tensor& input_bias, const Tensor& recurrent_bias,
                        const std::vector<int64_t>& step_sizes) {
    const int64_t units = recurrent.size(1);
    Tensor states = x.new_empty({x.size(0), units});
    const Tape tape{x.mm(input.t()), x.new_empty(states.sizes()), x.new_zeros(states.sizes())};
    const Tensor products = x.new_zeros({step_sizes.front(), 3 * units});
    const Tensor transposed = recurrent.t();
    int64_t first = 0;
    for (size_t step = 0; step < step_sizes.size(); first += step_sizes[step++]) {
      const int64_t windows = step_sizes[step];
      if (step > 0) {
        std::copy_n(row_of(states, first - step_sizes[step - 1]), windows * units,
                    row_of(tape.previous, first));
        Tensor product = products.narrow(0, 0, windows);
        at::mm_out(product, tape.previous.narrow(0, first, windows), transposed);
      }
      gru_step_forward(tape.step(first, windows), row_of(products, 0), input_bias.data_ptr<float>(),
                       recurrent_bias.data_ptr<float>(), row_of(states, first));
    }
    context->save_for_backward({x, input, recurrent, tape.gates, tape.candidate, tape.previous});
    context->saved_data["step_sizes"] = step_sizes;
    return states;
  }

  static variable_list backward(AutogradContext* context, const variable_list& by_outputs) {
    const variable_list saved = context->get_saved_variables();
    const Tensor& x = saved[0];
    const Tensor& input = saved[1];
    const Tensor& recurrent = saved[2];
    const Tape tape{saved[3], saved[4], saved[5]};
    const std::vector<int64_t> step_sizes = context->saved_data["step_sizes"].toIntVector();

    const Tensor by_state = by_outputs[0].clone(at::MemoryFormat::Contiguous);
    const Tensor by_input = x.new_empty(tape.gates.sizes());
    const Tensor by_recurrent = x.new_empty(tape.gates.sizes());
    int64_t first = x.size(0);
    for (size_t step = step_sizes.size(); step-- > 0;) {
      const int64_t windows = step_sizes[step];
      first -= windows;
      const Tensor by_previous =
          step > 0 ? by_state.narrow(0, first - step_sizes[step - 1], windows) : Tensor();
      gru_step_backward(tape.step(first, windows),
                        {row_of(by_state, first), row_of(by_input, first), row_of(by_recurrent, first),
                         step > 0 ? row_of(by_previous, 0) : nullptr});
      if (step > 0) by_previous.addmm_(by_recurrent.narrow(0, first, windows), recurrent);
    }

    const int64_t second = step_sizes.front();  // the first step starts from zero, and tells U nothing
    return {context->needs_input_grad(0) ? by_input.mm(input) : Tensor(),
            by_input.t().mm(x),
            by_recurrent.slice(0, second).t().mm(tape.previous.slice(0, second)),
            by_input.sum(0),
            by_recurrent.sum(0),
            Tensor()};
  }
};

}  // namespace

Tensor fused_gru(const Tensor& x, const std::vector<int64_t>& step_sizes, at::TensorList weights) {
  return FusedGru::apply(x, weights[0], weights[1], weights[2], weights[3], step_sizes);
}

}  // namespace metarnn
