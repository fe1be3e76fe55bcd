// For Highway code that keeps tiles, which are arrays of vectors, in registers. Include it before Highway.
#pragma once

// Such an array needs its vectors' size at compile time.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
// GCC unrolls loops over a tile too late to keep it in registers unless it is told to.
#define UNROLLED _Pragma("GCC unroll 16")
