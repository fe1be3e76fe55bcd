// The emulated grid is only worth having if it shows the faults that a GPU would.
#include "tests/emulator/grid.h"

#include <gtest/gtest.h>

#include <cmath>

#include "cuda/kernels/simt.h"

namespace metarnn::gpu {
namespace {

// The second warp reads what the first wrote, in two blocks.
std::array<float, 2> passed_on(bool with_barrier) {
  std::array<float, 2> read{};
  run_grid(2, 2 * kWarp, sizeof(float), [&](void* shared) {
    if (thread_index() == 0) *static_cast<float*>(shared) = 7;
    if (with_barrier) sync_block();
    if (thread_index() == kWarp) read[block_index()] = *static_cast<float*>(shared);
  });
  return read;
}

TEST(EmulatedGrid, ShowsAMissingBarrier) {
  EXPECT_EQ(passed_on(true), (std::array<float, 2>{7, 7}));
  EXPECT_TRUE(std::isnan(passed_on(false)[1]));
}

TEST(EmulatedGrid, RefusesAWarpInstructionOrBarrierThatSomeThreadsMiss) {
  const auto only_some_lanes = [](void*) {
    if (thread_index() != 5) exchange(1, 1);
  };
  const auto only_one_warp = [](void*) {
    if (thread_index() < kWarp) sync_block();
  };
  EXPECT_THROW(run_grid(1, kWarp, 4, only_some_lanes), std::logic_error);
  EXPECT_THROW(run_grid(1, 2 * kWarp, 4, only_one_warp), std::logic_error);
}

// CUTLASS's tables for this instruction, a second source for the layout: where value v of lane 4g + t lies in
// a column-major matrix.
int a_index(int lane, int v) {
  return 32 * (lane % 4) + lane / 4 + 16 * (v % 2) + 8 * (v / 2 % 2) + 128 * (v / 4);
}
int b_index(int lane, int v) {
  return 16 * (lane % 4) + lane / 4 + 8 * (v % 2) + 64 * (v / 2);
}

TEST(EmulatedGrid, MultipliesFragmentsAsTheTensorCoresLayThemOut) {
  const auto a = [](int index) { return static_cast<float>(index * 7 % 23); };  // 16 x 16
  const auto b = [](int index) { return static_cast<float>(index * 5 % 19); };  // transposed, 8 x 16
  std::array<float, 16 * 8> c{};
  run_grid(1, kWarp, 4, [&](void*) {
    const int lane = thread_index();
    Half2 own_a[4];
    Half2 own_b[2];
    for (int i = 0; i < 4; ++i) own_a[i] = to_halves(a(a_index(lane, 2 * i)), a(a_index(lane, 2 * i + 1)));
    for (int i = 0; i < 2; ++i) own_b[i] = to_halves(b(b_index(lane, 2 * i)), b(b_index(lane, 2 * i + 1)));
    mma(c[a_index(lane, 0)], c[a_index(lane, 1)], c[a_index(lane, 2)], c[a_index(lane, 3)], own_a, own_b);
  });
  for (int index = 0; index < 16 * 8; ++index) {
    float expected = 0;
    for (int k = 0; k < 16; ++k) expected += a(index % 16 + 16 * k) * b(index / 16 + 8 * k);
    ASSERT_EQ(c[index], expected) << index;
  }
}

}  // namespace
}  // namespace metarnn::gpu
