// The SIMD steps from which both CPU paths are built, compiled once for each instruction set.
//
// A vector's lanes are units, never variants: a row is then a few whole vectors that can be reached by a
// pointer, so masking and sharing cost no gathers. A GRU state is [U h + c, h], 4 x units wide: the recurrent
// product is kept because several next steps may start from one state.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/features/column.h"
#include "infer/cpu/packed_network.h"

namespace metarnn::cpu {

inline constexpr size_t kMostSimdColumns = 64;

// Rows that lie `stride` floats apart.
struct Rows {
  float* first;
  size_t stride;

  float* operator[](size_t row) const { return first + row * stride; }
  Rows from_column(size_t column) const { return {first + column, stride}; }
  Rows from_row(size_t row) const { return {first + row * stride, stride}; }
};

// One GRU step: an input's projection, and the state that it meets.
struct Step {
  const float* projection;
  const float* state;
};

// How to turn the codes of a store row into standardised values. Arrays are padded to whole vectors, and are
// zero for columns that the model does not use.
struct RowDecoding {
  size_t columns = 0;
  size_t width = 0;
  uint64_t used = 0;  // a bit for each column
  Floats square;
  Floats linear;
  Floats constant;
};

struct Simd {
  std::string name;
  size_t lanes;

  // x[i] = row rows[i] of `codes`, decoded, with zero where missing. `codes` may be read up to a vector past
  // its end.
  void (*decode)(const RowDecoding& decoding, const Code* codes, std::span<const uint32_t> rows, Rows x);
  // A bit for each column in which a row is missing, and for each in which it differs from the row before.
  void (*compare)(const RowDecoding& decoding, const Code* codes, std::span<const uint32_t> rows,
                  uint64_t* missing, uint64_t* changed);
  // row[columns[m]] = the dot product of `row` and weights[m], which are `width` long.
  void (*impute)(std::span<const uint16_t> columns, const float* weights, size_t width, float* row);
  // y[i] = bias + x[i] W, for `count` rows rounded up to a tile.
  void (*multiply)(const Matrix& matrix, Rows x, size_t count, Rows y);
  // The same in two parts: the inputs from `split` on, and then the rest on top of those sums. Products
  // always add from the last input down, so the result is the same to the bit wherever the split is.
  void (*multiply_from)(const Matrix& matrix, size_t split, const float* const* x, size_t count, Rows y);
  void (*multiply_below)(const Matrix& matrix, size_t split, Rows x, const float* const* sums, size_t count,
                         Rows y);
  // means[b] = the mean of x[starts[b] - starts[0]] up to x[starts[b + 1] - starts[0]], if there are any.
  void (*average)(Rows x, std::span<const uint32_t> starts, size_t width, Rows means);
  // h[i] = the hidden state after steps[i]. It may be that step's own state's.
  void (*advance)(std::span<const Step> steps, size_t units, Rows h);
  // Adds the logit of each of `count` rows of last states to `logits`. `scratch` holds the hidden layers.
  void (*add_logits)(const PackedNetwork& network, Rows states, size_t count, Floats& scratch, float* logits);
  // values[i] = sigmoid(scale * values[i]), for `count` rounded up to a vector.
  void (*sigmoid)(float scale, size_t count, float* values);
};

// For the best instruction set that the processor has and Highway has not been told to avoid.
Simd best_simd();

}  // namespace metarnn::cpu
