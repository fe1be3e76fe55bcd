// Networks, padded to whole tiles and laid out as the kernels read them.
#pragma once

#include <span>
#include <vector>

#include "core/model/network.h"
#include "cuda/half.h"
#include "cuda/memory.h"

namespace metarnn::gpu {

constexpr size_t divide_up(size_t count, size_t part) {
  return (count + part - 1) / part;
}

// `units` and `inputs` are those of the kernel, which has at least as many as the members.
FusedNetworks keep_fused(std::span<const Network> members, size_t units, size_t inputs, Constants& constants);

struct GeneralNetwork {
  struct GruLayer {
    size_t unit_tiles;
    size_t inputs;
    // [direction, unit tile, gate, 16] x inputs. The first layer's are float32, since its inputs have no
    // bound. The others read states, as RecurrenceArguments::row_states, and are [high, low, high] float16
    // parts.
    const void* input;
    const WeightTile* recurrent;
    const GateBiases* biases;
  };
  struct DenseLayer {
    size_t inputs;
    size_t outputs;
    const float* weights;
    const float* bias;
  };

  std::vector<GruLayer> gru;
  // The output layer comes last. Its weights are over the number of members, and its bias is their mean.
  std::vector<DenseLayer> dense;
};

std::vector<GeneralNetwork> keep_general(std::span<const Network> members, Constants& constants);

}  // namespace metarnn::gpu
