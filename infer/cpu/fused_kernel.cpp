#include "infer/cpu/fused_kernel.h"

#include <algorithm>
#include <tuple>

namespace metarnn::cpu {

void FusedKernel::add_logits(const PackedNetwork& network, const Tile& tile, float* logits) {
  const PackedLayer& layer = network.gru[0];
  const Rows last_states{last_states_.reserve((tile.scored() + kSpareRows) * 2 * layer.units),
                         2 * layer.units};
  find_shared_inputs(tile, layer.directions[0].input.inputs, 3 * layer.units);
  live_.resize(tile.codons());
  uint32_t live = 0;
  for (size_t codon = 0; codon < tile.codons() + 2; ++codon) {
    live >>= 3;
    for (size_t base = 0; base < 3; ++base)
      live |= static_cast<uint32_t>(tile.entries_at(3 * codon + base) != 0) << (6 + base);
    if (codon >= 2) live_[codon - 2] = live;
  }
  run_direction(layer, false, tile, last_states);
  run_direction(layer, true, tile, last_states.from_column(layer.units));
  simd_->add_logits(network, last_states, tile.scored(), scratch_, logits);
}

// Takes the split that leaves the fewest multiplications.
void FusedKernel::find_shared_inputs(const Tile& tile, size_t inputs, size_t outputs) {
  const std::span<const uint8_t> fresh = tile.fresh_columns;
  const size_t entries = tile.size();
  split_ = inputs;
  if (fresh.empty()) return;

  constexpr size_t kSample = 48;
  constexpr size_t kCostOfRow = 2;  // storing and loading the shared sums, in inputs
  const size_t sampled = std::min(entries, kSample);
  std::array<uint8_t, kMostSimdColumns + 1> with_fresh{};
  for (size_t i = 0; i < sampled; ++i) ++with_fresh[fresh[i]];
  for (size_t split = inputs - 1, leaders = 0, least = inputs * sampled; split > 0; --split) {
    leaders += with_fresh[split + 1];
    const size_t cost = split * sampled + (inputs - split + kCostOfRow) * leaders;
    if (cost < least) std::tie(least, split_) = std::pair(cost, split);
  }

  const Rows shared{shared_.reserve((entries + kSpareRows) * outputs), outputs};
  leaders_.resize(std::max(leaders_.size(), entries + 1 + kSpareRows));
  shared_of_.resize(leaders_.size());
  size_t last = 0;
  leaders_[0] = tile.entries[0];
  shared_of_[0] = shared[0];
  for (size_t i = 1, split = split_; i < entries; ++i) {
    leaders_[last + 1] = tile.entries[i];
    last += static_cast<size_t>(fresh[i] > split);
    shared_of_[i] = shared[last];
  }
  leader_count_ = last + 1;
  std::fill_n(&leaders_[leader_count_], kSpareRows, leaders_[0]);
  std::fill_n(&shared_of_[entries], kSpareRows, shared[0]);
}

// Which bases are live is unpredictable, so the lists of steps are built without branches: a step is always
// written, and kept only by counting it.
void FusedKernel::run_direction(const PackedLayer& layer, bool backward, const Tile& tile, Rows last_states) {
  const PackedGru& gru = layer.directions[backward ? 1 : 0];
  const size_t units = layer.units;
  const size_t codons = tile.codons();
  const size_t bases = 3 * (codons + 2);

  // Each direction needs the context codon on one side only.
  const size_t first_base = backward ? 3 : 0;
  const size_t first_entry = tile.first_entry(first_base);
  const Rows projections{projections_.reserve((tile.size() + kSpareRows) * 3 * units), 3 * units};
  const Rows means{means_.reserve(bases * 3 * units), 3 * units};
  const size_t projected = tile.first_entry(first_base + bases - 3) - first_entry;
  if (split_ == gru.input.inputs) {
    simd_->multiply(gru.input, tile.entries.from_row(first_entry), projected,
                    projections.from_row(first_entry));
  } else {
    simd_->multiply_from(gru.input, split_, leaders_.data(), leader_count_, {shared_.data(), 3 * units});
    simd_->multiply_below(gru.input, split_, tile.entries.from_row(first_entry), &shared_of_[first_entry],
                          projected, projections.from_row(first_entry));
  }
  simd_->average(projections.from_row(first_entry), tile.base_start.subspan(first_base, bases - 2), 3 * units,
                 means.from_row(first_base));

  Rows states{states_.reserve((1 + 5 * codons + kSpareRows) * 4 * units), 4 * units};
  std::fill_n(std::copy_n(gru.recurrent.bias.data(), 3 * units, states[0]), units, 0.0F);
  chain_state_.assign(codons, states[0]);
  states = states.from_row(1);
  base_state_.resize(bases);
  steps_.resize(std::max(steps_.size(), std::max(codons, tile.scored()) + 3));
  Step* const steps = steps_.data();
  const uint32_t* const start = tile.base_start.data();
  const uint32_t* const live = live_.data();

  const float** const chain_state = chain_state_.data();
  const float** const base_state = base_state_.data();

  for (size_t step = 0; step < 5; ++step) {
    // Of each codon's nine bases, the one that this step reads, and those of its own that still lie ahead.
    const size_t read = backward ? 8 - step : step;
    const uint32_t read_bit = 1U << read;
    const uint32_t ahead = 0b000'111'000 & (backward ? read_bit - 1 : ~(2 * read_bit - 1));
    const float** next_state = base_state + (backward ? read - 1 : read + 1);
    const float* mean = means[read];
    const float* fresh_state = states[0];
    Step* kept = steps;
    for (size_t codon = 0; codon < codons; ++codon, next_state += 3, mean += 3 * means.stride) {
      const auto is_needed = static_cast<ptrdiff_t>((live[codon] & read_bit) != 0) &
                             static_cast<ptrdiff_t>((live[codon] & ahead) != 0);
      const float* state = chain_state[codon];
      *kept = {mean, state};
      *next_state = chain_state[codon] = state + ((fresh_state - state) & -is_needed);
      kept += is_needed;
      fresh_state += static_cast<ptrdiff_t>(states.stride) & -is_needed;
    }
    const size_t count = kept - steps;
    simd_->advance({steps, count}, units, states.from_column(3 * units));
    simd_->multiply(gru.recurrent, states.from_column(3 * units), count, states);
    states = states.from_row(count);
  }

  for (size_t base = 3; base < bases - 3; ++base) {
    Step* step = steps + (start[base] - start[3]);
    const Step* const end = steps + (start[base + 1] - start[3]);
    Rows projection = projections.from_row(start[base] - start[0]);
    const float* const state = base_state[base];
    do {
      step[0] = {projection[0], state};
      step[1] = {projection[1], state};
      step[2] = {projection[2], state};
      projection = projection.from_row(3);
    } while ((step += 3) < end);
  }
  simd_->advance({steps, tile.scored()}, units, last_states);
}

}  // namespace metarnn::cpu
