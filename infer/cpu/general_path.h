// Networks of any shape, as batched matrix products with fused gates. Only live rows are run, and in the last
// layer of a missense network only those up to the centre.
#pragma once

#include <vector>

#include "core/features/windows.h"
#include "infer/cpu/tile.h"

namespace metarnn::cpu {

// A batch of windows, each a list of its live rows. Windows may share rows.
class Sequences {
 public:
  struct Sequence {
    uint32_t first;  // in `steps`
    uint32_t length;
    uint32_t center;  // of a missense window, among its live rows
  };

  // Both replace the batch.
  void take_windows(const Windows& windows, std::span<const uint32_t> chosen);
  void take_tile(const Simd& simd, const Tile& tile);

  std::span<const Sequence> sequences() const { return sequences_; }
  std::span<const uint32_t> steps() const { return steps_; }  // each an index into `rows`
  Rows rows() const { return rows_; }
  size_t row_count() const { return row_count_; }

 private:
  void make_room(size_t rows, size_t width);

  std::vector<Sequence> sequences_;
  std::vector<uint32_t> steps_;
  Floats values_;
  Rows rows_{};
  size_t row_count_ = 0;
};

// Working memory; one for each thread.
class GeneralPath {
 public:
  explicit GeneralPath(const Simd& simd) : simd_(&simd) {}

  // Adds the logit of each sequence to `logits`.
  void add_logits(const PackedNetwork& network, VariantKind kind, const Sequences& batch, float* logits);

 private:
  // One layer in one direction.
  struct Pass {
    const PackedGru* gru;
    size_t units;
    bool backward;
    bool is_first;
    bool is_last;
    bool stops_at_center;
    Rows in;   // by step, unless this is the first layer
    Rows out;  // by step, or for the last layer by sequence
  };

  void run(const Pass& pass, const Sequences& batch);

  const Simd* simd_;
  std::array<Floats, 2> layer_outputs_;
  Floats projections_;
  Floats states_;
  Floats scratch_;
  std::vector<uint32_t> order_;
  std::vector<const float*> inputs_;
  std::vector<Step> steps_;
};

}  // namespace metarnn::cpu
