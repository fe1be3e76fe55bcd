#include "train/torch/gru_gates.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/torch/gru_gates.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After highway.h, which it needs.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace metarnn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename D>
HWY_INLINE hn::Vec<D> sigmoid(D d, hn::Vec<D> x) {
  const auto one = hn::Set(d, 1.0F);
  const auto limit = hn::Set(d, 80.0F);  // Exp overflows a little beyond
  return hn::Div(one, hn::Add(one, hn::Exp(d, hn::Clamp(hn::Neg(x), hn::Neg(limit), limit))));
}

// Calls pass(d, window, column) for each vector of each row of a [windows, columns] matrix.
template <typename Pass>
void run_pass(size_t windows, size_t columns, const Pass pass) {
  const hn::ScalableTag<float> whole;
  const hn::CappedTag<float, 1> single;
  for (size_t window = 0; window < windows; ++window) {
    size_t column = 0;
    for (; column + hn::Lanes(whole) <= columns; column += hn::Lanes(whole)) pass(whole, window, column);
    for (; column < columns; ++column) pass(single, window, column);
  }
}

// The forward step is two passes. In one, n would wait for r, and the processor could overlap little.
struct Forward {
  GruStep step;
  const float* recurrent;
  const float* input_bias;
  const float* recurrent_bias;
  float* state;

  template <typename D>
  HWY_INLINE hn::Vec<D> sum(D d, const float* values, const float* bias, size_t window, size_t column) const {
    return hn::Add(hn::LoadU(d, values + window * 3 * step.units + column), hn::LoadU(d, bias + column));
  }
};

struct ResetAndUpdateGates : Forward {
  template <typename D>
  HWY_INLINE void operator()(D d, size_t window, size_t column) const {
    const auto inner = hn::Add(sum(d, step.gates, input_bias, window, column),
                               sum(d, recurrent, recurrent_bias, window, column));
    hn::StoreU(sigmoid(d, inner), d, step.gates + window * 3 * step.units + column);
  }
};

struct NewState : Forward {
  template <typename D>
  HWY_INLINE void operator()(D d, size_t window, size_t unit) const {
    const size_t at = window * step.units + unit;
    const size_t n_at = unit + 2 * step.units;
    float* gates = step.gates + window * 3 * step.units;
    const auto r = hn::LoadU(d, gates + unit);
    const auto z = hn::LoadU(d, gates + step.units + unit);
    const auto candidate = sum(d, recurrent, recurrent_bias, window, n_at);
    const auto inner = hn::MulAdd(r, candidate, sum(d, step.gates, input_bias, window, n_at));
    const auto n = hn::MulSub(hn::Set(d, 2.0F), sigmoid(d, hn::Add(inner, inner)), hn::Set(d, 1.0F));  // tanh
    hn::StoreU(n, d, gates + n_at);
    hn::StoreU(candidate, d, step.candidate + at);
    hn::StoreU(hn::MulAdd(z, hn::Sub(hn::LoadU(d, step.previous + at), n), n), d, state + at);
  }
};

struct Backward {
  GruStep step;
  GruStepGradients by;

  template <typename D>
  HWY_INLINE void operator()(D d, size_t window, size_t unit) const {
    const size_t at = window * step.units + unit;
    const size_t r_at = window * 3 * step.units + unit;
    const size_t z_at = r_at + step.units;
    const size_t n_at = z_at + step.units;
    const auto one = hn::Set(d, 1.0F);
    const auto r = hn::LoadU(d, step.gates + r_at);
    const auto z = hn::LoadU(d, step.gates + z_at);
    const auto n = hn::LoadU(d, step.gates + n_at);
    const auto by_state = hn::LoadU(d, by.state + at);
    const auto by_n_output = hn::Mul(by_state, hn::Sub(one, z));
    // By what goes into each gate's activation.
    const auto by_n = hn::Mul(by_n_output, hn::NegMulAdd(n, n, one));
    const auto by_z = hn::Mul(hn::Mul(by_n_output, z), hn::Sub(hn::LoadU(d, step.previous + at), n));
    const auto by_candidate = hn::Mul(by_n, r);
    const auto by_r = hn::Mul(hn::Mul(by_candidate, hn::Sub(one, r)), hn::LoadU(d, step.candidate + at));
    hn::StoreU(by_r, d, by.input + r_at);
    hn::StoreU(by_z, d, by.input + z_at);
    hn::StoreU(by_n, d, by.input + n_at);
    hn::StoreU(by_r, d, by.recurrent + r_at);
    hn::StoreU(by_z, d, by.recurrent + z_at);
    hn::StoreU(by_candidate, d, by.recurrent + n_at);
    if (by.previous != nullptr) {
      hn::StoreU(hn::MulAdd(by_state, z, hn::LoadU(d, by.previous + at)), d, by.previous + at);
    }
  }
};

void forward_simd(const GruStep& step, const float* recurrent, const float* input_bias,
                  const float* recurrent_bias, float* state) {
  const Forward forward{step, recurrent, input_bias, recurrent_bias, state};
  run_pass(step.windows, 2 * step.units, ResetAndUpdateGates{forward});
  run_pass(step.windows, step.units, NewState{forward});
}

void backward_simd(const GruStep& step, const GruStepGradients& gradients) {
  run_pass(step.windows, step.units, Backward{step, gradients});
}

}  // namespace
}  // namespace metarnn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metarnn {

HWY_EXPORT(forward_simd);
HWY_EXPORT(backward_simd);

void gru_step_forward(const GruStep& step, const float* recurrent, const float* input_bias,
                      const float* recurrent_bias, float* state) {
  HWY_DYNAMIC_DISPATCH(forward_simd)(step, recurrent, input_bias, recurrent_bias, state);
}

void gru_step_backward(const GruStep& step, const GruStepGradients& gradients) {
  HWY_DYNAMIC_DISPATCH(backward_simd)(step, gradients);
}

}  // namespace metarnn
#endif
