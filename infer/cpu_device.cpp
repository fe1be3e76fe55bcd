#include "infer/cpu_device.h"

#include <algorithm>
#include <numeric>

#include "core/model/window_check.h"
#include "infer/cpu/entry_preparer.h"
#include "infer/cpu/fused_kernel.h"
#include "infer/cpu/general_path.h"

namespace metarnn {
namespace {

using namespace cpu;

constexpr size_t kFusedTileCodons = 48;
constexpr size_t kGeneralTileCodons = 20;
constexpr size_t kBatchWindows = 128;

std::vector<PackedNetwork> pack_all(std::span<const Network> members, const Simd& simd,
                                    std::span<const size_t> places, size_t width) {
  std::vector<PackedNetwork> packed;
  for (const Network& member : members) packed.push_back(pack(member, simd.lanes, places, width));
  return packed;
}

class CpuScorer : public Scorer {
 public:
  CpuScorer(Simd simd, const Model& model, std::span<const Column> columns, CpuPath path)
      : simd_(std::move(simd)),
        binding_(model.preprocessing, columns),
        fused_(path == CpuPath::fastest && model.shape().gru.size() == 1) {
    const InputLayout layout(binding_);
    members_ = pack_all(model.members, simd_, layout.places, layout.used);
  }

  std::unique_ptr<Lane> open_lane() const override { return std::make_unique<CpuLane>(*this); }
  std::string description() const override {
    return (fused_ ? "fused kernel, " : "general path, ") + simd_.name;
  }

 private:
  class CpuLane : public Lane {
   public:
    explicit CpuLane(const CpuScorer& scorer)
        : scorer_(scorer),
          preparer_(scorer.simd_, scorer.binding_),
          fused_(scorer.simd_),
          general_(scorer.simd_) {}

    std::span<Code> codes(size_t rows) override { return preparer_.codes(rows); }

    std::span<const float> score(const Plan& plan) override {
      scores_.assign(plan.entries() + kWidestVector, 0);
      const size_t tile_codons = scorer_.fused_ ? kFusedTileCodons : kGeneralTileCodons;
      for (size_t first = 1; first + 1 < plan.codons(); first += tile_codons) {
        const size_t codons = std::min(tile_codons, plan.codons() - 1 - first);
        const auto starts = std::span(plan.base_start).subspan(3 * (first - 1), 3 * (codons + 2) + 1);
        const auto rows = std::span(plan.entry_row).subspan(starts.front(), starts.back() - starts.front());
        const Rows prepared = preparer_.prepare(rows);
        add_logits({starts, prepared, preparer_.fresh_columns()}, &scores_[starts[3]]);
      }
      scorer_.simd_.sigmoid(1.0F / static_cast<float>(scorer_.members_.size()), plan.entries(),
                            scores_.data());
      return {scores_.data(), plan.entries()};
    }

   private:
    void add_logits(const Tile& tile, float* logits) {
      if (!scorer_.fused_) sequences_.take_tile(scorer_.simd_, tile);
      for (const PackedNetwork& member : scorer_.members_) {
        if (scorer_.fused_) {
          fused_.add_logits(member, tile, logits);
        } else {
          general_.add_logits(member, VariantKind::snv, sequences_, logits);
        }
      }
    }

    const CpuScorer& scorer_;
    EntryPreparer preparer_;
    FusedKernel fused_;
    Sequences sequences_;
    GeneralPath general_;
    std::vector<float> scores_;
  };

  Simd simd_;
  FeatureBinding binding_;
  bool fused_;
  std::vector<PackedNetwork> members_;
};

class CpuWindowScorer : public WindowScorer {
 public:
  CpuWindowScorer(Simd simd, std::span<const Network> members)
      : simd_(std::move(simd)), shape_(members.front().shape) {
    std::vector<size_t> places(shape_.inputs);
    std::iota(places.begin(), places.end(), size_t{0});
    members_ = pack_all(members, simd_, places, places.size());
  }

  void score(const Windows& windows, std::span<float> scores) const override {
    check_windows(shape_, windows, scores);
    std::vector<uint32_t> order(windows.size());
    std::iota(order.begin(), order.end(), 0U);
    if (shape_.kind == VariantKind::indel) sort_by_length(windows, order);

    Sequences sequences;
    GeneralPath path(simd_);
    for (size_t first = 0; first < order.size(); first += kBatchWindows) {
      const auto batch = std::span(order).subspan(first, std::min(kBatchWindows, order.size() - first));
      std::array<float, kBatchWindows> logits{};
      sequences.take_windows(windows, batch);
      for (const PackedNetwork& member : members_)
        path.add_logits(member, shape_.kind, sequences, logits.data());
      simd_.sigmoid(1.0F / static_cast<float>(members_.size()), batch.size(), logits.data());
      for (size_t i = 0; i < batch.size(); ++i) scores[batch[i]] = logits[i];
    }
  }

 private:
  // So that a batch's matrix products stay full to its last step.
  static void sort_by_length(const Windows& windows, std::vector<uint32_t>& order) {
    std::vector<uint32_t> lengths(windows.size());
    for (size_t i = 0; i < windows.mask.size(); ++i)
      lengths[i / windows.rows] += windows.mask[i] != 0 ? 1 : 0;
    std::stable_sort(order.begin(), order.end(),
                     [&](uint32_t a, uint32_t b) { return lengths[a] < lengths[b]; });
  }

  Simd simd_;
  Shape shape_;
  std::vector<PackedNetwork> members_;
};

class CpuDevice : public Device {
 public:
  explicit CpuDevice(CpuPath path) : path_(path) {}

  std::string description() const override { return "CPU (" + simd_.name + ")"; }

  std::unique_ptr<Scorer> scorer(const Model& model, std::span<const Column> columns) const override {
    return std::make_unique<CpuScorer>(simd_, model, columns, path_);
  }

  std::unique_ptr<WindowScorer> window_scorer(std::span<const Network> members) const override {
    return std::make_unique<CpuWindowScorer>(simd_, members);
  }

 private:
  Simd simd_ = best_simd();
  CpuPath path_;
};

}  // namespace

std::unique_ptr<Device> cpu_device(CpuPath path) {
  return std::make_unique<CpuDevice>(path);
}

}  // namespace metarnn
