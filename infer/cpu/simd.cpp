#include "infer/cpu/simd.h"

#include <algorithm>
#include <numbers>

#include "core/vector_tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "infer/cpu/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace metarnn::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kWidestVector>;
using Vector = hn::Vec<FloatTag>;
constexpr FloatTag d;
constexpr hn::RebindToSigned<FloatTag> di;
constexpr size_t kLanes = hn::MaxLanes(d);
// Three accumulators a row, three weights and an input fill the 16 or 32 registers.
constexpr size_t kTileRows = HWY_ARCH_ARM_A64 || kLanes == 16 ? 8 : 4;
static_assert(kTileRows <= kSpareRows);

// 2^x as a fraction, to a relative error of 5e-7. Every gate ends in a division anyway, so the fraction is
// free, and it takes three multiplications where a polynomial takes five.
struct PowerOfTwo {
  Vector above;
  Vector below;
};

HWY_INLINE PowerOfTwo power_of_two(Vector x) {
  constexpr float kRounder = 0x1.8p23F;  // adding it leaves the nearest integer in the low bits
  constexpr int32_t kRounderBits = 0x4b400000;
  constexpr int32_t kSaturation = 40;  // past 2^40 a gate is 0 or 1, and products of two stay finite
  const Vector rounded = hn::Add(x, hn::Set(d, kRounder));
  const Vector rest = hn::Sub(x, hn::Sub(rounded, hn::Set(d, kRounder)));
  const auto exponent = hn::Min(hn::Max(hn::BitCast(di, rounded), hn::Set(di, kRounderBits - kSaturation)),
                                hn::Set(di, kRounderBits + kSaturation));
  // The minimax (f^2 + a f + c) / (f^2 - a f + c) for 2^f on [-1/2, 1/2].
  const Vector even = hn::MulAdd(rest, rest, hn::Set(d, 25.03910668F));
  const Vector slope = hn::Set(d, 8.677838838F);
  const auto above = hn::Add(hn::BitCast(di, hn::MulAdd(rest, slope, even)), hn::ShiftLeft<23>(exponent));
  return {hn::BitCast(d, above), hn::NegMulAdd(rest, slope, even)};
}

// 1 / (1 + 2^x)
HWY_INLINE Vector gate(Vector x) {
  const PowerOfTwo power = power_of_two(x);
  return hn::Div(power.below, hn::Add(power.below, power.above));
}

HWY_INLINE float dot(const float* a, const float* b, size_t width) {
  Vector sum = hn::Mul(hn::Load(d, a), hn::Load(d, b));
  for (size_t i = kLanes; i < width; i += kLanes)
    sum = hn::MulAdd(hn::Load(d, a + i), hn::Load(d, b + i), sum);
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

void decode(const RowDecoding& decoding, const Code* codes, std::span<const uint32_t> rows, Rows x) {
  const hn::Rebind<Code, FloatTag> codes_tag;
  const size_t columns = decoding.columns;
  for (size_t at = 0; at < decoding.width; at += kLanes) {
    const Vector square = hn::Load(d, &decoding.square[at]);
    const Vector linear = hn::Load(d, &decoding.linear[at]);
    const Vector constant = hn::Load(d, &decoding.constant[at]);
    _Pragma("GCC unroll 2") for (size_t i = 0; i < rows.size(); ++i) {
      const Vector code =
          hn::ConvertTo(d, hn::PromoteTo(di, hn::LoadU(codes_tag, codes + rows[i] * columns + at)));
      const Vector value = hn::MulAdd(hn::MulAdd(square, code, linear), code, constant);
      hn::Store(hn::IfThenZeroElse(hn::Eq(code, hn::Set(d, kMissingCode)), value), d, x[i] + at);
    }
  }
}

void compare(const RowDecoding& decoding, const Code* codes, std::span<const uint32_t> rows,
             uint64_t* missing, uint64_t* changed) {
  const hn::CappedTag<Code, kWidestVector> tag;
  const auto bits_of = [&](auto mask) HWY_ATTR {
    uint64_t bits = 0;
    hn::StoreMaskBits(tag, mask, reinterpret_cast<uint8_t*>(&bits));
    return bits;
  };
  const size_t columns = decoding.columns;
  const size_t width = decoding.width;
  const uint64_t used = decoding.used;
  const Code* before = codes;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Code* row = codes + rows[i] * columns;
    uint64_t is_missing = 0;
    uint64_t is_same = 0;
    for (size_t at = 0; at < width; at += hn::Lanes(tag)) {
      is_missing |= bits_of(hn::Eq(hn::LoadU(tag, row + at), hn::Set(tag, kMissingCode))) << at;
      is_same |= bits_of(hn::Eq(hn::LoadU(tag, row + at), hn::LoadU(tag, before + at))) << at;
    }
    missing[i] = is_missing & used;
    changed[i] = ~is_same & used;
    before = row;
  }
}

void impute(std::span<const uint16_t> columns, const float* weights, size_t width, float* row) {
  // Stored afterwards, because a vector load stalls behind a narrower store.
  std::array<float, kMostSimdColumns> values;
  for (size_t m = 0; m < columns.size(); ++m) values[m] = dot(row, weights + m * width, width);
  for (size_t m = 0; m < columns.size(); ++m) row[columns[m]] = values[m];
}

// y[i] = start[i] + x[i] W, over inputs [first, end).
template <typename InputRows, typename StartRows>
HWY_INLINE void multiply_rows(const Matrix& matrix, size_t first, size_t end, InputRows x, StartRows start,
                              size_t count, Rows y) {
  for (size_t column = 0; column < matrix.outputs; column += 3 * kLanes) {
    const float* panel = &matrix.panels[column * matrix.inputs];
    for (size_t row = 0; row < count; row += kTileRows) {
      const float* in[kTileRows];
      Vector sums[kTileRows][3];
      UNROLLED for (size_t r = 0; r < kTileRows; ++r) {
        in[r] = x[row + r];
        UNROLLED for (size_t v = 0; v < 3; ++v) sums[r][v] =
            hn::Load(d, start[row + r] + column + v * kLanes);
      }
      _Pragma("GCC unroll 2") for (auto i = static_cast<ptrdiff_t>(end) - 1;
                                   i >= static_cast<ptrdiff_t>(first); --i) {
        const float* weights = panel + i * 3 * kLanes;
        const Vector w[3] = {hn::Load(d, weights), hn::Load(d, weights + kLanes),
                             hn::Load(d, weights + 2 * kLanes)};
        UNROLLED for (size_t r = 0; r < kTileRows; ++r) {
          const Vector value = hn::Set(d, in[r][i]);
          UNROLLED for (size_t v = 0; v < 3; ++v) sums[r][v] = hn::MulAdd(value, w[v], sums[r][v]);
        }
      }
      UNROLLED for (size_t r = 0; r < kTileRows; ++r) {
        UNROLLED for (size_t v = 0; v < 3; ++v) hn::Store(sums[r][v], d, y[row + r] + column + v * kLanes);
      }
    }
  }
}

void multiply(const Matrix& matrix, Rows x, size_t count, Rows y) {
  multiply_rows(matrix, 0, matrix.inputs, x, Rows{matrix.bias.data(), 0}, count, y);
}

void multiply_from(const Matrix& matrix, size_t split, const float* const* x, size_t count, Rows y) {
  multiply_rows(matrix, split, matrix.inputs, x, Rows{matrix.bias.data(), 0}, count, y);
}

void multiply_below(const Matrix& matrix, size_t split, Rows x, const float* const* sums, size_t count,
                    Rows y) {
  multiply_rows(matrix, 0, split, x, sums, count, y);
}

// `Width` is 0 where it is known only at run time.
template <size_t Width>
HWY_INLINE void average_rows(Rows x, std::span<const uint32_t> starts, size_t width_given, Rows means) {
  const size_t width = Width != 0 ? Width : width_given;
  // A base has up to three alleles, unpredictably, so all three are added and the absent ones weigh nothing.
  static constexpr float kWeights[4][3] = {
      {0, 0, 0}, {1, 0, 0}, {0.5F, 0.5F, 0}, {1 / 3.0F, 1 / 3.0F, 1 / 3.0F}};
  for (size_t base = 0; base + 1 < starts.size(); ++base) {
    const uint32_t count = starts[base + 1] - starts[base];
    const Rows alleles = x.from_row(starts[base] - starts[0]);
    float* mean = means[base];
    if (HWY_UNLIKELY(count > 3)) {
      for (size_t at = 0; at < width; at += kLanes) {
        Vector sum = hn::Zero(d);
        for (size_t allele = 0; allele < count; ++allele)
          sum = hn::Add(sum, hn::Load(d, alleles[allele] + at));
        hn::Store(hn::Div(sum, hn::Set(d, static_cast<float>(count))), d, mean + at);
      }
      continue;
    }
    const Vector weights[3] = {hn::Set(d, kWeights[count][0]), hn::Set(d, kWeights[count][1]),
                               hn::Set(d, kWeights[count][2])};
    _Pragma("GCC unroll 6") for (size_t at = 0; at < width; at += kLanes) {
      Vector sum = hn::Mul(weights[0], hn::Load(d, alleles[0] + at));
      sum = hn::MulAdd(weights[1], hn::Load(d, alleles[1] + at), sum);
      hn::Store(hn::MulAdd(weights[2], hn::Load(d, alleles[2] + at), sum), d, mean + at);
    }
  }
}

void average(Rows x, std::span<const uint32_t> starts, size_t width, Rows means) {
  if (width == 48) {
    average_rows<48>(x, starts, width, means);
  } else {
    average_rows<0>(x, starts, width, means);
  }
}

// Two passes over a batch, because in one the chain from r through n to h is longer than the processor can
// see past. `Units` is 0 where it is known only at run time.
template <size_t Units>
HWY_INLINE void advance_units(std::span<const Step> steps, size_t units_given, Rows h) {
  const size_t units = Units != 0 ? Units : units_given;
  HWY_ALIGN float candidates[kMostUnits];
  const size_t batch = kMostUnits / units;
  for (size_t first = 0; first < steps.size(); first += batch) {
    const size_t end = std::min(steps.size(), first + batch);
    float* candidate = candidates;
    for (size_t i = first; i < end; ++i) {
      const auto [x, state] = steps[i];
      _Pragma("GCC unroll 2") for (size_t u = 0; u < units; u += kLanes, candidate += kLanes) {
        const Vector reset = gate(hn::Add(hn::Load(d, x + u), hn::Load(d, state + u)));
        hn::Store(hn::MulAdd(reset, hn::Load(d, state + 2 * units + u), hn::Load(d, x + 2 * units + u)), d,
                  candidate);
      }
    }
    candidate = candidates;
    for (size_t i = first; i < end; ++i) {
      const auto [x, state] = steps[i];
      _Pragma("GCC unroll 2") for (size_t u = 0; u < units; u += kLanes, candidate += kLanes) {
        // With n = (1 - N) / (1 + N) and z = 1 / (1 + Z), the new state is (n Z + h) / (1 + Z).
        const PowerOfTwo n = power_of_two(hn::Load(d, candidate));
        const PowerOfTwo z =
            power_of_two(hn::Add(hn::Load(d, x + units + u), hn::Load(d, state + units + u)));
        const Vector n_sum = hn::Add(n.below, n.above);
        const Vector kept = hn::Mul(hn::Mul(hn::Load(d, state + 3 * units + u), z.below), n_sum);
        hn::Store(hn::Div(hn::MulAdd(hn::Sub(n.below, n.above), z.above, kept),
                          hn::Mul(n_sum, hn::Add(z.below, z.above))),
                  d, h[i] + u);
      }
    }
  }
}

void advance(std::span<const Step> steps, size_t units, Rows h) {
  if (units == 16) {
    advance_units<16>(steps, units, h);
  } else {
    advance_units<0>(steps, units, h);
  }
}

void add_logits(const PackedNetwork& network, Rows states, size_t count, Floats& scratch, float* logits) {
  size_t widest = 0;
  for (const Matrix& layer : network.hidden) widest = std::max(widest, layer.outputs);
  const size_t half = (count + kSpareRows) * widest;
  scratch.reserve(2 * half);
  size_t width = 2 * network.gru.back().units;
  for (size_t layer = 0; layer < network.hidden.size(); ++layer) {
    width = network.hidden[layer].outputs;
    const Rows next{&scratch[layer % 2 * half], width};
    multiply(network.hidden[layer], states, count, next);
    for (float* value = next[0]; value < next[count]; value += kLanes) {
      hn::Store(hn::Max(hn::Load(d, value), hn::Zero(d)), d, value);
    }
    states = next;
  }
  for (size_t i = 0; i < count; ++i)
    logits[i] += network.output_bias + dot(states[i], network.output.data(), width);
}

void sigmoid(float scale, size_t count, float* values) {
  const Vector factor = hn::Set(d, -scale * std::numbers::log2e_v<float>);
  for (size_t i = 0; i < count; i += kLanes)
    hn::StoreU(gate(hn::Mul(factor, hn::LoadU(d, values + i))), d, values + i);
}

Simd this_simd() {
  const std::string name = hwy::TargetName(HWY_TARGET);
  return {name.starts_with("AVX3") ? "AVX-512" : name,
          kLanes,
          decode,
          compare,
          impute,
          multiply,
          multiply_from,
          multiply_below,
          average,
          advance,
          add_logits,
          sigmoid};
}

}  // namespace
}  // namespace metarnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metarnn::cpu {

HWY_EXPORT(this_simd);

Simd best_simd() {
  return HWY_DYNAMIC_DISPATCH(this_simd)();
}

}  // namespace metarnn::cpu
#endif
