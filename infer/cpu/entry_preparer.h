// Prepares many store rows at once with SIMD, keeping each value in its store column.
#pragma once

#include <unordered_map>
#include <vector>

#include "core/features/preprocessing.h"
#include "infer/cpu/simd.h"

namespace metarnn::cpu {

// Where a prepared row holds each of a model's inputs.
struct InputLayout {
  explicit InputLayout(const FeatureBinding& binding);

  std::vector<size_t> places;
  size_t used = 0;   // no input lies beyond this
  size_t width = 0;  // of a row, in whole vectors
};

// One for each thread.
class EntryPreparer {
 public:
  EntryPreparer(const Simd& simd, const FeatureBinding& binding);

  // Room for a block's codes, with the slack that vector loads need.
  std::span<Code> codes(size_t rows);
  // The prepared rows, with spare ones after them. Valid until the next call.
  Rows prepare(std::span<const uint32_t> rows);
  // For each of those rows, its values from this place on are the same as the row before's.
  std::span<const uint8_t> fresh_columns() const { return fresh_columns_; }

 private:
  struct Solution {
    std::vector<uint16_t> columns;
    Floats weights;  // [columns, width]
  };
  struct Recent {
    uint64_t missing = 0;
    const Solution* solution = nullptr;
  };

  const Solution& solution(uint64_t missing);

  const Simd* simd_;
  const FeatureBinding* binding_;
  InputLayout layout_;
  RowDecoding decoding_;
  RowPreparer wide_rows_;  // for stores with more columns than a mask has bits
  std::vector<Code> codes_;
  Floats prepared_;
  std::vector<uint64_t> missing_;
  std::vector<uint64_t> changed_;
  std::vector<uint8_t> fresh_columns_;
  std::unordered_map<uint64_t, Solution> solved_;
  std::array<Recent, 256> recent_{};
};

}  // namespace metarnn::cpu
