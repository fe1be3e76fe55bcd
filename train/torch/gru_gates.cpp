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

struct Forward {
  const GruStep& step;
  const float* recurrent;
  const float* input_bias;
  const float* recurrent_bias;
  float* state;

  template <typename D>
  HWY_INLINE hn::Vec<D> sum(D d, const float* values, const float* bias, size_t window, size_t column) const {
    return hn::Add(hn::LoadU(d, values + window * 3 * step.units + column), hn::LoadU(d, bias + column));
  }

  template <typename D>
  HWY_INLINE void operator()(D d, size_t window, size_t unit) const {
    const size_t at = window * step.units + unit;
    float* gates = step.gates + window * 3 * step.units;
    const size_t r_at = unit;
    const size_t z_at = unit + step.units;
    const size_t n_at = unit + 2 * step.units;
    const auto r = sigmoid(d, hn::Add(sum(d, step.gates, input_bias, window, r_at),
                                      sum(d, recurrent, recurrent_bias, window, r_at)));
    const auto z = sigmoid(d, hn::Add(sum(d, step.gates, input_bias, window, z_at),
                                      sum(d, recurrent, recurrent_bias, window, z_at)));
    const auto candidate = sum(d, recurrent, recurrent_bias, window, n_at);
    const auto inner = hn::MulAdd(r, candidate, sum(d, step.gates, input_bias, window, n_at));
    const auto n = hn::MulSub(hn::Set(d, 2.0F), sigmoid(d, hn::Add(inner, inner)), hn::Set(d, 1.0F));  // tanh
    hn::StoreU(r, d, gates + r_at);
    hn::StoreU(z, d, gates + z_at);
    hn::StoreU(n, d, gates + n_at);
    hn::StoreU(candidate, d, step.candidate + at);
    hn::StoreU(hn::MulAdd(z, hn::Sub(hn::LoadU(d, step.previous + at), n), n), d, state + at);
  }
};

struct Backward {
  const GruStep& step;
  const GruStepGradients& by;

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

template <typename Pass>
void run_pass(const Pass& pass) {
  const hn::ScalableTag<float> whole;
  const hn::CappedTag<float, 1> single;
  const size_t units = pass.step.units;
  for (size_t window = 0; window < pass.step.windows; ++window) {
    size_t unit = 0;
    for (; unit + hn::Lanes(whole) <= units; unit += hn::Lanes(whole)) pass(whole, window, unit);
    for (; unit < units; ++unit) pass(single, window, unit);
  }
}

void forward_simd(const GruStep& step, const float* recurrent, const float* input_bias,
                  const float* recurrent_bias, float* state) {
  run_pass(Forward{step, recurrent, input_bias, recurrent_bias, state});
}

void backward_simd(const GruStep& step, const GruStepGradients& gradients) {
  run_pass(Backward{step, gradients});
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
