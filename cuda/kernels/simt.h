// All that the kernels ask of the GPU. Under any compiler but nvcc these are only declared, and the tests
// define them on an emulated grid, so that the kernels' own source runs on the host.
#pragma once

#include <cstdint>

#include "cuda/kernels/arguments.h"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#define METARNN_DEVICE __device__ __forceinline__
#define METARNN_PRIMITIVE METARNN_DEVICE
#else
#define METARNN_DEVICE inline
#define METARNN_PRIMITIVE
#endif

namespace metarnn::gpu {

METARNN_PRIMITIVE int thread_index();
METARNN_PRIMITIVE int block_threads();
METARNN_PRIMITIVE uint32_t block_index();
METARNN_PRIMITIVE void sync_block();

// These two need every lane of the warp.
// The value of the lane whose number is this one's XOR `lane_mask`.
METARNN_PRIMITIVE float exchange(float value, int lane_mask);
// C += A B for a 16 x 16 A and a 16 x 8 B, laid out as for PTX's mma.m16n8k16.
METARNN_PRIMITIVE void mma(float& c0, float& c1, float& c2, float& c3, const Half2 (&a)[4],
                           const Half2 (&b)[2]);

METARNN_PRIMITIVE Half2 to_halves(float first, float second);
METARNN_PRIMITIVE float first_half(Half2 pair);
METARNN_PRIMITIVE float second_half(Half2 pair);
METARNN_PRIMITIVE float from_bits(uint32_t bits);
METARNN_PRIMITIVE int lowest_bit(uint64_t bits);
// One instruction each, to within two units in the last place.
METARNN_PRIMITIVE float power_of_two(float exponent);
METARNN_PRIMITIVE float reciprocal(float value);

// Reads global memory that no kernel is writing.
template <typename T>
METARNN_DEVICE T load(const T* address) {
#ifdef __CUDACC__
  if constexpr (sizeof(T) == sizeof(uint4) && alignof(T) == alignof(uint4)) {
    const uint4 words = __ldg(reinterpret_cast<const uint4*>(address));
    T value;
    memcpy(&value, &words, sizeof value);
    return value;
  } else {
    return __ldg(address);
  }
#else
  return *address;
#endif
}

#ifdef __CUDACC__

METARNN_DEVICE int thread_index() {
  return threadIdx.x;
}
METARNN_DEVICE int block_threads() {
  return blockDim.x;
}
METARNN_DEVICE uint32_t block_index() {
  return blockIdx.x;
}
METARNN_DEVICE void sync_block() {
  __syncthreads();
}
METARNN_DEVICE float exchange(float value, int lane_mask) {
  return __shfl_xor_sync(~0U, value, lane_mask);
}

METARNN_DEVICE void mma(float& c0, float& c1, float& c2, float& c3, const Half2 (&a)[4],
                        const Half2 (&b)[2]) {
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(c0), "+f"(c1), "+f"(c2), "+f"(c3)
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

METARNN_DEVICE Half2 to_halves(float first, float second) {
  const __half2 halves = __floats2half2_rn(first, second);
  Half2 pair;
  memcpy(&pair, &halves, sizeof pair);
  return pair;
}

METARNN_DEVICE float first_half(Half2 pair) {
  return __half2float(__ushort_as_half(pair & 0xffff));
}
METARNN_DEVICE float second_half(Half2 pair) {
  return __half2float(__ushort_as_half(pair >> 16));
}
METARNN_DEVICE float from_bits(uint32_t bits) {
  return __uint_as_float(bits);
}
METARNN_DEVICE int lowest_bit(uint64_t bits) {
  return __ffsll(bits) - 1;
}

METARNN_DEVICE float power_of_two(float exponent) {
  float result;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(exponent));
  return result;
}

METARNN_DEVICE float reciprocal(float value) {
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

#endif

}  // namespace metarnn::gpu
