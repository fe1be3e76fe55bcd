#include "bench/rates/workload.h"

#include <algorithm>

#include "core/random.h"
#include "cuda/sequences.h"

namespace metarnn::bench {
namespace {

// All but the first layer's input projection.
double multiply_adds(const Shape& shape, std::span<const gpu::Sequence> windows, size_t shared_steps) {
  size_t all_steps = 0;
  size_t last_steps = 0;
  for (const gpu::Sequence& window : windows) {
    all_steps += 2 * window.rows;
    last_steps += window.forward_steps + window.backward_steps;
  }
  if (shared_steps != 0) last_steps = shared_steps;

  size_t total = 0;
  size_t inputs = 0;
  for (size_t layer = 0; layer < shape.gru.size(); ++layer) {
    const size_t units = shape.gru[layer];
    total += (layer + 1 < shape.gru.size() ? all_steps : last_steps) * 3 * units * (inputs + units);
    inputs = 2 * units;
  }
  for (const size_t units : shape.dense) {
    total += windows.size() * inputs * units;
    inputs = units;
  }
  return static_cast<double>(total + windows.size() * inputs);
}

double projection(const Shape& shape, size_t rows) {
  return static_cast<double>(rows * 6 * shape.gru[0] * shape.inputs);
}

}  // namespace

const std::vector<NamedShape>& benchmark_shapes() {
  static const std::vector<NamedShape> shapes{
      {"16", {.gru = {16}}},
      {"32", {.gru = {32}}},
      {"64", {.gru = {64}}},
      {"16-dense", {.gru = {16}, .dense = {64, 32}}},
      {"128", {.gru = {128}}},
      {"2x32", {.gru = {32, 32}, .dense = {32}}},
      {"3x128", {.gru = {128, 128, 128}, .dense = {128}}},
      {"indel", {.kind = VariantKind::indel, .gru = {16, 128}}},
  };
  return shapes;
}

Model Workload::model(Shape shape, size_t members) const {
  Model result{.preprocessing = preprocessing};
  shape.inputs = preprocessing.size();
  for (size_t member = 0; member < members; ++member)
    result.members.push_back(random_network(shape, member + 1));
  return result;
}

PlannedBlock Workload::joined(size_t variants) const {
  PlannedBlock whole;
  whole.plan.base_start = {0};
  for (size_t index = 0; whole.variants < variants; ++index) {
    const PlannedBlock& block = blocks[index % blocks.size()];
    const auto first_row = static_cast<uint32_t>(whole.codes.size() / columns.size());
    const auto first_entry = static_cast<uint32_t>(whole.plan.entries());
    whole.codes.insert(whole.codes.end(), block.codes.begin(), block.codes.end());
    for (const uint32_t row : block.plan.entry_row) whole.plan.entry_row.push_back(first_row + row);
    for (const uint32_t start : std::span(block.plan.base_start).subspan(1)) {
      whole.plan.base_start.push_back(first_entry + start);
    }
    whole.variants += block.variants;
  }
  return whole;
}

Windows random_windows(const Shape& shape, size_t count, uint64_t seed) {
  Random random(seed);
  Windows windows{window_rows(shape.kind), shape.inputs};
  while (windows.size() < count) {
    const size_t window = windows.add();
    size_t rows = 9;
    while (shape.kind == VariantKind::indel && rows + 3 <= windows.rows && random.chance(0.4)) rows += 3;
    for (size_t r = 0; r < rows; ++r) {
      for (float& value : windows.unmask(window, r)) value = static_cast<float>(random.uniform(-2, 2));
    }
  }
  return windows;
}

Work work_for(const Shape& shape, const Workload& workload) {
  const PlannedBlock& block = workload.blocks.front();
  const Plan& plan = block.plan;
  const FeatureBinding binding(workload.preprocessing, workload.columns);
  RowPreparer preparer(binding);
  gpu::Sequences sequences;
  sequences.assign(plan, block.codes, preparer);
  // With one layer, all of a codon's alleles share five recurrent products in each direction.
  const size_t shared_steps = shape.gru.size() == 1 ? 2 * 5 * plan.codons() : 0;
  const size_t bytes =
      block.codes.size() * sizeof(Code) + (2 * plan.entries() + plan.base_start.size()) * sizeof(float);
  const auto variants = static_cast<double>(block.variants);
  return {
      (projection(shape, plan.entries()) + multiply_adds(shape, sequences.windows, shared_steps)) / variants,
      static_cast<double>(bytes) / variants};
}

Work work_for(const Shape& shape, const Windows& windows) {
  gpu::Sequences sequences;
  for (size_t window = 0; window < windows.size(); ++window) sequences.add(windows, window, shape.kind);
  const auto count = static_cast<double>(windows.size());
  return {(projection(shape, sequences.source.size()) + multiply_adds(shape, sequences.windows, 0)) / count,
          static_cast<double>((sequences.x.size() + windows.size()) * sizeof(float)) / count};
}

}  // namespace metarnn::bench
