// IEEE float16 on the host, where C++20 has no type for it.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace metarnn::gpu {

using Half = uint16_t;

// To the nearest, and ties to even.
inline Half to_half(float value) {
  const uint32_t sign = std::bit_cast<uint32_t>(value) >> 31 << 15;
  const float size = std::abs(value);
  if (!(size < 65520)) return sign | (std::isnan(value) ? 0x7e00 : 0x7c00);
  // Adding a number 2^13 times as large makes the processor round to float16's 10 bits.
  const uint32_t exponent = std::max(std::bit_cast<uint32_t>(size) >> 23, 113U);
  const uint32_t large = (exponent + 13) << 23;
  const uint32_t significand = std::bit_cast<uint32_t>(size + std::bit_cast<float>(large)) - large;
  return sign | (((exponent - 113) << 10) + significand);
}

inline float from_half(Half half) {
  const uint32_t bits = half & 0x7fffU;
  const uint32_t rebias = bits < 0x7c00 ? 112U << 23 : 224U << 23;
  const float size =
      bits < 0x400 ? static_cast<float>(bits) * 0x1p-24F : std::bit_cast<float>((bits << 13) + rebias);
  return std::bit_cast<float>(std::bit_cast<uint32_t>(size) | (half & 0x8000U) << 16);
}

// A number as the sum of two halves, good to 22 bits.
struct SplitHalf {
  explicit SplitHalf(float value) : high(to_half(value)), low(to_half(value - from_half(high))) {}

  Half high;
  Half low;
};

}  // namespace metarnn::gpu
