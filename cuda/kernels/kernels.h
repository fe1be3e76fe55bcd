// Every kernel, by name. A kernel is a class with its Arguments, its Shared memory, its launch bounds and
// `run`, which is what each thread does.
#pragma once

#include <type_traits>

#include "cuda/kernels/fused.h"
#include "cuda/kernels/recurrence.h"

namespace metarnn::gpu {

struct Activation {
  using Arguments = ActivationArguments;
  static constexpr int kThreads = kActivationThreads;
  static constexpr int kBlocksPerProcessor = 1;
  struct Shared {};

  METARNN_DEVICE static void run(const Arguments& arguments, Shared& /*unused*/) {
    const uint32_t index = block_index() * kThreads + thread_index();
    if (index >= arguments.count) return;
    const float sum = arguments.values[index] + load(arguments.bias + index % arguments.width);
    arguments.values[index] = arguments.is_output ? sigmoid(sum) : relu(sum);
  }
};

// Tile products and nothing else: the arithmetic limit that the benchmarks measure the other kernels against.
struct Probe {
  using Arguments = ProbeArguments;
  static constexpr int kThreads = kProbeThreads;
  static constexpr int kBlocksPerProcessor = 2;
  struct Shared {};

  METARNN_DEVICE static void run(const Arguments& arguments, Shared& /*unused*/) {
    const SplitTile values = split({Float4{0.1F, -0.2F, 0.3F, -0.4F}, Float4{0.5F, -0.6F, 0.7F, -0.8F}});
    LaneWeights weights[kProbeProducts];
    Tile sums[kProbeProducts] = {};
#pragma unroll
    for (int k = 0; k < kProbeProducts; ++k) weights[k] = load_weights(arguments.weights + k);
    for (int round = 0; round < arguments.rounds; ++round) {
#pragma unroll
      for (int k = 0; k < kProbeProducts; ++k) multiply_add(sums[k], values, weights[k]);
    }
    float total = 0;
#pragma unroll
    for (const Tile& sum : sums) total += sum.row[0].at[0] + sum.row[0].at[2];
    arguments.results[block_index() * kThreads + thread_index()] = total;
  }
};

// Calls visit(std::type_identity<K>()) for the kernel's class K.
template <typename Visit>
void visit_kernel(Kernel kernel, Visit visit) {
  switch (kernel) {
    case Kernel::fused_16_32:
      return visit(std::type_identity<Fused<16, 32>>());
    case Kernel::fused_16_64:
      return visit(std::type_identity<Fused<16, 64>>());
    case Kernel::fused_32_32:
      return visit(std::type_identity<Fused<32, 32>>());
    case Kernel::fused_32_64:
      return visit(std::type_identity<Fused<32, 64>>());
    case Kernel::fused_64_32:
      return visit(std::type_identity<Fused<64, 32>>());
    case Kernel::fused_64_64:
      return visit(std::type_identity<Fused<64, 64>>());
    case Kernel::recurrence:
      return visit(std::type_identity<Recurrence>());
    case Kernel::activation:
      return visit(std::type_identity<Activation>());
    case Kernel::probe:
      return visit(std::type_identity<Probe>());
  }
}

}  // namespace metarnn::gpu
