#include "infer/cpu/fused_kernel.h"

#include <algorithm>

namespace metarnn::cpu {

void FusedKernel::add_logits(const PackedNetwork& network, const Tile& tile, float* logits) {
  const PackedLayer& layer = network.gru[0];
  const Rows last_states{last_states_.reserve((tile.scored() + kSpareRows) * 2 * layer.units),
                         2 * layer.units};
  run_direction(layer, false, tile, last_states);
  run_direction(layer, true, tile, last_states.from_column(layer.units));
  simd_->add_logits(network, last_states, tile.scored(), scratch_, logits);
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
  simd_->multiply(gru.input, tile.entries.from_row(first_entry),
                  tile.first_entry(first_base + bases - 3) - first_entry, projections.from_row(first_entry));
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

  for (size_t step = 0; step < 5; ++step) {
    // Of each codon's nine bases, the one that this step reads, and those of its own that still lie ahead.
    const size_t read = backward ? 8 - step : step;
    const size_t ahead_first = backward ? 3 : std::max<size_t>(read + 1, 3);
    const size_t ahead_end = backward ? std::min<size_t>(read, 6) : 6;
    const size_t next = backward ? read - 1 : read + 1;
    size_t count = 0;
    for (size_t codon = 0, at = 0; codon < codons; ++codon, at += 3) {
      const size_t is_needed = static_cast<size_t>(start[at + read] != start[at + read + 1]) &
                               static_cast<size_t>(start[at + ahead_first] != start[at + ahead_end]);
      const std::array<const float*, 2> state{chain_state_[codon], states[count]};
      steps[count] = {means[at + read], state[0]};
      base_state_[at + next] = chain_state_[codon] = state[is_needed];
      count += is_needed;
    }
    simd_->advance({steps, count}, units, states.from_column(3 * units));
    simd_->multiply(gru.recurrent, states.from_column(3 * units), count, states);
    states = states.from_row(count);
  }

  for (size_t base = 3; base < bases - 3; ++base) {
    Step* step = steps + (start[base] - start[3]);
    Rows projection = projections.from_row(start[base] - start[0]);
    const Step* const end = step + tile.entries_at(base);
    do {
      for (size_t allele = 0; allele < 3; ++allele) *step++ = {projection[allele], base_state_[base]};
      projection = projection.from_row(3);
    } while (step < end);
  }
  simd_->advance({steps, tile.scored()}, units, last_states);
}

}  // namespace metarnn::cpu
