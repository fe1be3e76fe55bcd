#include "tests/emulator/grid.h"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/context/fiber.hpp>
#include <cmath>
#include <cstring>
#include <span>
#include <stdexcept>
#include <vector>

#include "cuda/half.h"
#include "cuda/kernels/simt.h"

namespace metarnn::gpu {
namespace {

using boost::context::fiber;

constexpr size_t kStackBytes = 64 << 10;

enum class Stop : uint8_t { barrier, exchange, mma, exit };

struct Thread {
  int index = 0;
  fiber self;
  fiber scheduler;
  // Why it last stopped, with its share of a warp instruction's operands.
  Stop stop = Stop::barrier;
  std::array<float, 4> c{};
  std::array<Half2, 4> a{};
  std::array<Half2, 2> b{};
  int lane_mask = 0;
};

struct Position {
  Thread* thread;
  uint32_t block;
  int block_threads;
};

thread_local Position current;

void stop_for(Stop stop) {
  Thread& thread = *current.thread;
  thread.stop = stop;
  thread.scheduler = std::move(thread.scheduler).resume();
}

void run_exchange(std::span<Thread> warp) {
  std::array<float, kWarp> values{};
  for (int lane = 0; lane < kWarp; ++lane) values[lane] = warp[lane].c[0];
  for (int lane = 0; lane < kWarp; ++lane) warp[lane].c[0] = values.at(lane ^ warp[lane].lane_mask);
}

// Tensor cores cut a sum short where other units round it.
float toward_zero(double sum) {
  constexpr uint64_t kBeyondFloat = (uint64_t{1} << 29) - 1;
  return static_cast<float>(std::bit_cast<double>(std::bit_cast<uint64_t>(sum) & ~kBeyondFloat));
}

// The fragments of mma.m16n8k16 for float16, as section "Matrix Fragments for mma.m16n8k16" of the PTX manual
// gives them.
void run_mma(std::span<Thread> warp) {
  double a[16][16];
  double b[16][8];
  for (int lane = 0; lane < kWarp; ++lane) {
    const int group = lane / 4;
    const int column = 2 * (lane % 4);
    for (int i = 0; i < 4; ++i) {
      a[group + 8 * (i % 2)][column + 8 * (i / 2)] = first_half(warp[lane].a[i]);
      a[group + 8 * (i % 2)][column + 8 * (i / 2) + 1] = second_half(warp[lane].a[i]);
    }
    for (int i = 0; i < 2; ++i) {
      b[column + 8 * i][group] = first_half(warp[lane].b[i]);
      b[column + 8 * i + 1][group] = second_half(warp[lane].b[i]);
    }
  }
  for (int row = 0; row < 16; ++row) {
    double sums[8] = {};
    for (int k = 0; k < 16; ++k) {
      for (int column = 0; column < 8; ++column) sums[column] += a[row][k] * b[k][column];
    }
    for (int column = 0; column < 8; ++column) {
      float& c = warp[4 * (row % 8) + column / 2].c[2 * (row / 8) + column % 2];
      c = toward_zero(c + sums[column]);
    }
  }
}

// To its next barrier, or its end.
Stop run_warp(std::span<Thread> warp, bool backward) {
  for (;;) {
    for (int i = 0; i < kWarp; ++i) {
      Thread& thread = warp[backward ? kWarp - 1 - i : i];
      current.thread = &thread;
      thread.self = std::move(thread.self).resume();
    }
    const Stop stop = warp[0].stop;
    if (std::ranges::any_of(warp, [&](const Thread& thread) { return thread.stop != stop; })) {
      throw std::logic_error("the lanes of a warp parted at an instruction that needs them all");
    }
    if (stop == Stop::barrier || stop == Stop::exit) return stop;
    stop == Stop::mma ? run_mma(warp) : run_exchange(warp);
  }
}

void run_block(std::span<Thread> threads, bool backward) {
  const size_t warps = threads.size() / kWarp;
  for (size_t ended = 0; ended == 0;) {
    for (size_t i = 0; i < warps; ++i) {
      const size_t warp = backward ? warps - 1 - i : i;
      ended += run_warp(threads.subspan(kWarp * warp, kWarp), backward) == Stop::exit ? 1 : 0;
    }
    if (ended != 0 && ended != warps)
      throw std::logic_error("a warp ended while another waited at a barrier");
  }
}

}  // namespace

void run_grid(size_t blocks, size_t threads, size_t shared_bytes, const std::function<void(void*)>& thread) {
  if (blocks == 0 || threads == 0 || threads % kWarp != 0 || shared_bytes > kMostSharedBytes) {
    throw std::logic_error("a GPU would refuse this launch");
  }
  std::vector<Float4> shared((shared_bytes + sizeof(Float4) - 1) / sizeof(Float4));
  std::vector<Thread> block(threads);
  for (uint32_t index = 0; index < blocks; ++index) {
    std::memset(shared.data(), 0xff, shared_bytes);
    current = {nullptr, index, static_cast<int>(threads)};
    for (Thread& own : block) {
      own.index = static_cast<int>(&own - block.data());
      own.self =
          fiber(std::allocator_arg, boost::context::fixedsize_stack(kStackBytes), [&](fiber&& scheduler) {
            own.scheduler = std::move(scheduler);
            thread(shared.data());
            own.stop = Stop::exit;
            return std::move(own.scheduler);
          });
    }
    run_block(block, index % 2 == 1);
  }
}

int thread_index() {
  return current.thread->index;
}
int block_threads() {
  return current.block_threads;
}
uint32_t block_index() {
  return current.block;
}
void sync_block() {
  stop_for(Stop::barrier);
}

float exchange(float value, int lane_mask) {
  Thread& thread = *current.thread;
  thread.c[0] = value;
  thread.lane_mask = lane_mask;
  stop_for(Stop::exchange);
  return thread.c[0];
}

void mma(float& c0, float& c1, float& c2, float& c3, const Half2 (&a)[4], const Half2 (&b)[2]) {
  Thread& thread = *current.thread;
  thread.a = std::to_array(a);
  thread.b = std::to_array(b);
  thread.c = {c0, c1, c2, c3};
  stop_for(Stop::mma);
  c0 = thread.c[0];
  c1 = thread.c[1];
  c2 = thread.c[2];
  c3 = thread.c[3];
}

Half2 to_halves(float first, float second) {
  return to_half(first) | Half2{to_half(second)} << 16;
}
float first_half(Half2 pair) {
  return from_half(pair & 0xffff);
}
float second_half(Half2 pair) {
  return from_half(pair >> 16);
}
float from_bits(uint32_t bits) {
  return std::bit_cast<float>(bits);
}
int lowest_bit(uint64_t bits) {
  return std::countr_zero(bits);
}
float power_of_two(float exponent) {
  return std::exp2(exponent);
}
float reciprocal(float value) {
  return 1 / value;
}

}  // namespace metarnn::gpu
