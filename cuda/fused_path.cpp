#include "cuda/fused_path.h"

#include <algorithm>
#include <cmath>

#include "cuda/imputation_table.h"
#include "cuda/weights.h"

namespace metarnn::gpu {
namespace {

struct FusedSize {
  size_t units;
  size_t inputs;
  Kernel kernel;
};

constexpr FusedSize kSizes[] = {
    {16, 32, Kernel::fused_16_32}, {16, 64, Kernel::fused_16_64}, {32, 32, Kernel::fused_32_32},
    {32, 64, Kernel::fused_32_64}, {64, 32, Kernel::fused_64_32}, {64, 64, Kernel::fused_64_64},
};

// The smallest that holds the shape, or null.
const FusedSize* size_for(const Shape& shape) {
  for (const FusedSize& size : kSizes) {
    if (shape.gru[0] <= size.units && shape.inputs <= size.inputs) return &size;
  }
  return nullptr;
}

// Returns false if one codon and its neighbours have too many entries for a stretch.
bool cut_into_stretches(const Plan& plan, std::vector<Stretch>& stretches) {
  const auto start = [&](size_t codon) { return plan.base_start[3 * codon]; };
  stretches.clear();
  for (uint32_t first = 1, codons = 0; first + 1 < plan.codons(); first += codons) {
    codons = static_cast<uint32_t>(std::min<size_t>(kStretchCodons, plan.codons() - 1 - first));
    while (start(first + codons + 1) - start(first - 1) > kStretchEntries) {
      if (--codons == 0) return false;
    }
    if (start(first) == start(first + codons)) continue;
    stretches.push_back({first, codons, start(first - 1), start(first + codons + 1) - start(first - 1)});
  }
  return true;
}

bool has_nan(std::span<const float> scores) {
  return std::any_of(scores.begin(), scores.end(), [](float score) { return std::isnan(score); });
}

}  // namespace

class FusedPath::Workspace {
 public:
  Workspace(const Gpu& gpu, const FeatureBinding& binding, size_t padded_inputs, const Budget& budget)
      : binding_(&binding),
        table_(gpu, binding, padded_inputs, budget),
        plan_(gpu),
        codes_(gpu),
        scores_(gpu),
        stream_(gpu.open_stream()) {}

  bool score(Launch grid, FusedArguments arguments, std::span<const Code> codes, const Plan& plan,
             std::span<float> scores) {
    if (!cut_into_stretches(plan, stretches_)) return false;
    grid.blocks = stretches_.size();
    arguments.scores = scores_.reserve(scores.size());
    arguments.codes = codes_.reserve(codes.size());
    copy(*stream_, codes_.data(), codes.data(), codes.size());
    std::tie(arguments.stretches, arguments.base_start, arguments.entry_row) =
        plan_.send(*stream_, stretches_, plan.base_start, plan.entry_row);

    for (bool was_cleared = false;;) {
      arguments.imputations = table_.send(*stream_);
      launch(*stream_, grid, arguments);
      copy(*stream_, scores.data(), arguments.scores, scores.size());
      stream_->wait();
      if (!has_nan(scores)) return true;

      const std::vector<uint64_t> patterns = unsolved_patterns(codes, plan, scores);
      if (patterns.empty()) return false;
      if (table_.add(patterns)) continue;
      if (std::exchange(was_cleared, true)) return false;
      table_.clear();
    }
  }

 private:
  std::vector<uint64_t> unsolved_patterns(std::span<const Code> codes, const Plan& plan,
                                          std::span<const float> scores) const {
    const std::span<const FeatureBinding::Input> inputs = binding_->inputs();
    std::vector<uint64_t> patterns;
    for (size_t entry = 0; entry < scores.size(); ++entry) {
      if (!std::isnan(scores[entry])) continue;
      const Code* row = &codes[plan.entry_row[entry] * binding_->columns()];
      uint64_t pattern = 0;
      for (size_t i = 0; i < inputs.size(); ++i)
        pattern |= uint64_t{row[inputs[i].column] == kMissingCode} << i;
      if (!table_.has(pattern)) patterns.push_back(pattern);
    }
    std::sort(patterns.begin(), patterns.end());
    patterns.erase(std::unique(patterns.begin(), patterns.end()), patterns.end());
    return patterns;
  }

  const FeatureBinding* binding_;
  ImputationTable table_;
  std::vector<Stretch> stretches_;
  Parcel plan_;
  Buffer<Code> codes_;
  Buffer<float> scores_;
  std::unique_ptr<Stream> stream_;  // last, so that it stops before its memory goes
};

bool FusedPath::takes(const Shape& shape) {
  const auto fits = [](size_t units) { return divide_up(units, kTile) <= kMostFusedHiddenTiles; };
  return shape.kind == VariantKind::snv && shape.gru.size() == 1 && size_for(shape) != nullptr &&
         shape.dense.size() <= kMostLayers && std::all_of(shape.dense.begin(), shape.dense.end(), fits);
}

FusedPath::FusedPath(const Gpu& gpu, std::span<const Network> members, const FeatureBinding& binding,
                     const Budget& budget)
    : constants_(gpu),
      workspaces_(budget.fused_streams,
                  [&gpu, &binding, budget, inputs = size_for(members[0].shape)->inputs] {
                    return std::make_unique<Workspace>(gpu, binding, inputs, budget);
                  }) {
  const FusedSize& size = *size_for(members[0].shape);
  arguments_.inputs = constants_.keep(std::vector(binding.inputs().begin(), binding.inputs().end()));
  arguments_.input_count = static_cast<uint32_t>(binding.inputs().size());
  arguments_.columns = static_cast<uint32_t>(binding.columns());
  arguments_.networks = keep_fused(members, size.units, size.inputs, constants_);
  launch_.kernel = size.kernel;
  launch_.threads = 2 * size.units / kTile * kWarp;
  launch_.extra_shared_bytes = 2 * sizeof(float) * kTile * kTile * arguments_.networks.widest_tiles;
}

FusedPath::~FusedPath() = default;

bool FusedPath::score(std::span<const Code> codes, const Plan& plan, std::span<float> scores) const {
  if (scores.empty()) return true;
  if (codes.size() > UINT32_MAX) return false;  // the kernel's offsets are 32 bits
  return workspaces_.use(
      [&](Workspace& workspace) { return workspace.score(launch_, arguments_, codes, plan, scores); });
}

}  // namespace metarnn::gpu
