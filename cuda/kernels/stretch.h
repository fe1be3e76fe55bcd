// The first half of the fused kernel: from a stretch's stored codes to prepared rows in shared memory.
#pragma once

#include <cmath>

#include "cuda/kernels/simt.h"

namespace metarnn::gpu {

inline constexpr int kStretchBases = 3 * (kStretchCodons + 2);

METARNN_DEVICE float not_a_number() {
  return from_bits(0x7fc00000);
}
METARNN_DEVICE float nan_if_too_large(float value) {
  return fabsf(value) > kLargestFusedValue ? not_a_number() : value;
}

// Entries and bases count from the start of the codon before the stretch. Bases past its end are masked.
template <int Inputs, int Threads>
class PreparedStretch {
 public:
  static constexpr int kChunks = Inputs / 4;

  // Every thread of the block calls this, and may read the results when it returns.
  METARNN_DEVICE void prepare(const FusedArguments& arguments, const Stretch& stretch) {
    load_plan(arguments, stretch);
    sync_block();
    decode(arguments);
    sync_block();
    for (uint32_t entry = thread_index(); entry < stretch.entries; entry += Threads) {
      impute(arguments.imputations, entries_[entry]);
    }
    sync_block();
    average_bases();
    sync_block();
  }

  METARNN_DEVICE const Float4* entry(int index) const { return entries_[index]; }
  METARNN_DEVICE const Float4* mean(int base) const { return means_[base]; }
  METARNN_DEVICE int first_entry(int base) const { return base_start_[base]; }
  METARNN_DEVICE bool is_live(int base) const { return base_start_[base] != base_start_[base + 1]; }
  METARNN_DEVICE int base_of(int index) const { return base_of_[index]; }

 private:
  // The odd length puts the rows that a warp reads at once in different banks.
  using Row = Float4[kChunks + 1];

  // Places past the last entry repeat it, which spares the decoding a tail.
  METARNN_DEVICE void load_plan(const FusedArguments& arguments, const Stretch& stretch) {
    static_assert(Threads > kStretchBases);
    const uint32_t thread = thread_index();
    for (uint32_t index = thread; index < kStretchEntries; index += Threads) {
      const uint32_t clamped = index < stretch.entries ? index : stretch.entries - 1;
      first_code_[index] = load(arguments.entry_row + stretch.first_entry + clamped) * arguments.columns;
    }
    if (thread <= kStretchBases) {
      const uint32_t* start = arguments.base_start + 3 * (stretch.first_codon - 1) + thread;
      base_start_[thread] =
          thread < 3 * (stretch.codons + 2) ? load(start) - stretch.first_entry : stretch.entries;
    }
  }

  // A thread takes one input, so a warp reads one row at a time. Many reads go out before the first is used,
  // to cover the latency of device memory. A missing value becomes NaN.
  METARNN_DEVICE void decode(const FusedArguments& arguments) {
    constexpr int kRowsAtOnce = Threads / Inputs;
    constexpr int kInFlight = kStretchEntries / kRowsAtOnce < 32 ? kStretchEntries / kRowsAtOnce : 32;
    const uint32_t index = thread_index() % Inputs;
    const bool is_padding = index >= arguments.input_count;
    const FeatureBinding::Input input = is_padding ? FeatureBinding::Input{} : arguments.inputs[index];
    const float missing = is_padding ? 0 : not_a_number();
    const Code* column = arguments.codes + input.column;
#pragma unroll 1
    for (int first = thread_index() / Inputs; first < kStretchEntries; first += kRowsAtOnce * kInFlight) {
      uint32_t codes[kInFlight];
#pragma unroll
      for (int i = 0; i < kInFlight; ++i) codes[i] = load(column + first_code_[first + i * kRowsAtOnce]);
#pragma unroll
      for (int i = 0; i < kInFlight; ++i) {
        // A conversion instruction would queue for the unit that computes the gates.
        const float code = from_bits(0x4b000000 | codes[i]) - 0x1p23F;
        const float value = (input.square * code + input.linear) * code + input.constant;
        entries_[first + i * kRowsAtOnce][index / 4].at[index % 4] =
            codes[i] == kMissingCode ? missing : value;
      }
    }
  }

  // One thread fills in one row. If the table lacks the row's pattern, its NaNs stay and reach the scores.
  METARNN_DEVICE static void impute(const Imputations& imputations, Row& row) {
    Float4 present[kChunks];
    uint64_t pattern = 0;
    float largest = 0;
#pragma unroll
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      present[chunk] = row[chunk];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        float& value = present[chunk].at[i];
        const bool is_missing = value != value;  // NOLINT(misc-redundant-expression): true of NaN
        pattern |= uint64_t{is_missing} << (4 * chunk + i);
        value = is_missing ? 0 : value;
        largest = fmaxf(largest, fabsf(value));
      }
    }
    if (largest > kLargestFusedValue) {
      row[0].at[0] = not_a_number();
      return;
    }
    if (pattern == 0) return;

    PatternSlot slot{};
    for (uint32_t place = pattern_hash(pattern); slot.pattern != pattern; ++place) {
      slot = load(imputations.slots + (place & imputations.slot_mask));
      if (slot.pattern == 0) return;
    }
    for (const Float4* weights = imputations.weights + slot.first_row * kChunks; pattern != 0;
         weights += kChunks) {
      Float4 sum{};
#pragma unroll
      for (int chunk = 0; chunk < kChunks; ++chunk) {
        const Float4 weight = load(weights + chunk);
#pragma unroll
        for (int i = 0; i < 4; ++i) sum.at[i] += weight.at[i] * present[chunk].at[i];
      }
      const uint32_t index = lowest_bit(pattern);
      row[index / 4].at[index % 4] = nan_if_too_large((sum.at[0] + sum.at[1]) + (sum.at[2] + sum.at[3]));
      pattern &= pattern - 1;
    }
  }

  METARNN_DEVICE void average_bases() {
    const int chunk = thread_index() % kChunks;
    for (int base = thread_index() / kChunks; base < kStretchBases; base += Threads / kChunks) {
      const int first = base_start_[base];
      const int end = base_start_[base + 1];
      const float share = reciprocal(static_cast<float>(end - first));
      Float4 average{};
#pragma unroll 1
      for (int index = first; index < end; ++index) {
        const Float4 values = entries_[index][chunk];
#pragma unroll
        for (int i = 0; i < 4; ++i) average.at[i] += share * values.at[i];
        if (chunk == 0) base_of_[index] = static_cast<uint8_t>(base);
      }
      means_[base][chunk] = average;
    }
  }

  Row entries_[kStretchEntries];
  Row means_[kStretchBases];
  uint32_t first_code_[kStretchEntries];
  int base_start_[kStretchBases + 1];
  uint8_t base_of_[kStretchEntries];
};

}  // namespace metarnn::gpu
