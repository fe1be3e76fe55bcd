#include "infer/cpu/general_path.h"

#include <algorithm>
#include <numeric>

namespace metarnn::cpu {

void Sequences::make_room(size_t rows, size_t width) {
  sequences_.clear();
  steps_.clear();
  rows_ = {values_.reserve((rows + kSpareRows) * width), width};
  row_count_ = 0;
}

void Sequences::take_windows(const Windows& windows, std::span<const uint32_t> chosen) {
  make_room(chosen.size() * windows.rows, windows.features);
  for (const uint32_t window : chosen) {
    Sequence& sequence = sequences_.emplace_back(Sequence{static_cast<uint32_t>(steps_.size()), 0, 0});
    for (size_t r = 0; r < windows.rows; ++r) {
      if (!windows.live(window, r)) continue;
      if (r == kSnvCenterRow) sequence.center = sequence.length;
      ++sequence.length;
      std::copy_n(windows.row(window, r).data(), windows.features, rows_[row_count_]);
      steps_.push_back(static_cast<uint32_t>(row_count_++));
    }
  }
}

void Sequences::take_tile(const Simd& simd, const Tile& tile) {
  // The rows are each base's mean, and then each scored entry.
  const size_t bases = tile.base_start.size() - 1;
  const size_t width = tile.entries.stride;
  make_room(bases + tile.scored(), width);
  simd.average(tile.entries, tile.base_start, width, rows_);
  std::copy_n(tile.entries[tile.first_scored()], tile.scored() * width, rows_[bases]);
  row_count_ = bases;
  for (size_t own = 3; own < bases - 3; ++own) {
    for (size_t allele = 0; allele < tile.entries_at(own); ++allele, ++row_count_) {
      Sequence& sequence = sequences_.emplace_back(Sequence{static_cast<uint32_t>(steps_.size()), 0, 0});
      for (size_t base = own / 3 * 3 - 3; base < own / 3 * 3 + 6; ++base) {
        if (tile.entries_at(base) == 0) continue;
        if (base == own) sequence.center = sequence.length;
        ++sequence.length;
        steps_.push_back(static_cast<uint32_t>(base == own ? row_count_ : base));
      }
    }
  }
}

void GeneralPath::add_logits(const PackedNetwork& network, VariantKind kind, const Sequences& batch,
                             float* logits) {
  Rows in{};
  for (size_t index = 0; index < network.gru.size(); ++index) {
    const PackedLayer& layer = network.gru[index];
    const bool is_last = index + 1 == network.gru.size();
    const size_t rows = is_last ? batch.sequences().size() : batch.steps().size();
    // A stride of a power of two would put a tile's rows in the same cache sets.
    const size_t stride = 2 * layer.units + kWidestVector;
    const Rows out{layer_outputs_[index % 2].reserve((rows + kSpareRows) * stride), stride};
    for (size_t direction = 0; direction < 2; ++direction) {
      run({&layer.directions[direction], layer.units, direction == 1, index == 0, is_last,
           is_last && kind == VariantKind::snv, in, out.from_column(direction * layer.units)},
          batch);
    }
    in = out;
  }
  simd_->add_logits(network, in, batch.sequences().size(), scratch_, logits);
}

void GeneralPath::run(const Pass& pass, const Sequences& batch) {
  const std::span<const Sequences::Sequence> sequences = batch.sequences();
  const size_t units = pass.units;
  const auto length = [&](uint32_t index) {
    const Sequences::Sequence& s = sequences[index];
    return !pass.stops_at_center ? s.length : pass.backward ? s.length - s.center : s.center + 1;
  };
  // Longest first, so that the sequences still running are always the first ones.
  order_.resize(sequences.size());
  std::iota(order_.begin(), order_.end(), 0U);
  std::sort(order_.begin(), order_.end(), [&](uint32_t a, uint32_t b) { return length(a) > length(b); });
  const auto step_of = [&](size_t rank, size_t time) {
    const Sequences::Sequence& s = sequences[order_[rank]];
    return s.first + (pass.backward ? s.length - 1 - time : time);
  };

  const size_t stride = 4 * units + kWidestVector;
  const Rows states{states_.reserve((sequences.size() + kSpareRows) * stride), stride};
  const Rows h = states.from_column(3 * units);
  for (size_t rank = 0; rank < sequences.size(); ++rank) {
    std::fill_n(std::copy_n(pass.gru->recurrent.bias.data(), 3 * units, states[rank]), units, 0.0F);
  }
  const size_t projected = pass.is_first ? batch.row_count() : sequences.size();
  const Rows projections{projections_.reserve((projected + kSpareRows) * stride), stride};
  if (pass.is_first) simd_->multiply(pass.gru->input, batch.rows(), projected, projections);

  size_t running = sequences.size();
  for (size_t time = 0;; ++time) {
    while (running > 0 && length(order_[running - 1]) <= time) --running;
    if (running == 0) break;
    // A tile may reach into finished sequences, but this writes only their recurrent products.
    if (time > 0) simd_->multiply(pass.gru->recurrent, h, running, states);
    if (!pass.is_first) {
      inputs_.assign(running + kSpareRows, pass.in[0]);
      for (size_t rank = 0; rank < running; ++rank) inputs_[rank] = pass.in[step_of(rank, time)];
      simd_->multiply_from(pass.gru->input, 0, inputs_.data(), running, projections);
    }
    steps_.resize(running);
    for (size_t rank = 0; rank < running; ++rank) {
      steps_[rank] = {projections[pass.is_first ? batch.steps()[step_of(rank, time)] : rank], states[rank]};
    }
    simd_->advance(steps_, units, h);
    for (size_t rank = 0; rank < running && !pass.is_last; ++rank)
      std::copy_n(h[rank], units, pass.out[step_of(rank, time)]);
  }
  for (size_t rank = 0; rank < sequences.size() && pass.is_last; ++rank)
    std::copy_n(h[rank], units, pass.out[order_[rank]]);
}

}  // namespace metarnn::cpu
