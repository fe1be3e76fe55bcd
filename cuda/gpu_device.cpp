#include "cuda/gpu_device.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <stdexcept>

#include "core/model/window_check.h"
#include "cuda/fused_path.h"
#include "cuda/general_path.h"

namespace metarnn::gpu {
namespace {

class GpuScorer final : public Scorer {
 public:
  GpuScorer(std::shared_ptr<const Gpu> gpu, const Model& model, std::span<const Column> columns, GpuPath path,
            const Budget& budget)
      : gpu_(std::move(gpu)),
        binding_(model.preprocessing, columns),
        general_(*gpu_, model.members, budget),
        path_(path) {
    if (path != GpuPath::general && FusedPath::takes(model.shape())) {
      fused_.emplace(*gpu_, model.members, binding_, budget);
    }
  }

  std::unique_ptr<Lane> open_lane() const override { return std::make_unique<GpuLane>(*this); }
  std::string description() const override { return fused_ ? "fused kernel, CUDA" : "general path, cuBLAS"; }

 private:
  class GpuLane final : public Lane {
   public:
    explicit GpuLane(const GpuScorer& scorer)
        : scorer_(scorer),
          pinned_codes_(*scorer.gpu_),
          pinned_scores_(*scorer.gpu_),
          preparer_(scorer.binding_) {}

    std::span<Code> codes(size_t rows) override {
      const size_t count = rows * scorer_.binding_.columns();
      codes_ = {pinned_codes_.reserve(count), count};
      return codes_;
    }

    std::span<const float> score(const Plan& plan) override {
      if (scorer_.fused_) {
        const std::span<float> scores(pinned_scores_.reserve(plan.entries()), plan.entries());
        if (scorer_.fused_->score(codes_, plan, scores)) return scores;
        if (scorer_.path_ == GpuPath::without_fallback)
          throw std::runtime_error("the fused kernel declined a block");
      }
      sequences_.assign(plan, codes_, preparer_);
      general_scores_ = scorer_.general_.score(sequences_);
      return general_scores_;
    }

   private:
    const GpuScorer& scorer_;
    PinnedBuffer<Code> pinned_codes_;
    PinnedBuffer<float> pinned_scores_;
    std::span<Code> codes_;
    RowPreparer preparer_;
    Sequences sequences_;
    std::vector<float> general_scores_;
  };

  std::shared_ptr<const Gpu> gpu_;
  FeatureBinding binding_;
  GeneralPath general_;  // also takes the rare block that the fused kernel cannot
  GpuPath path_;
  std::optional<FusedPath> fused_;
};

class GpuWindowScorer final : public WindowScorer {
 public:
  GpuWindowScorer(std::shared_ptr<const Gpu> gpu, std::span<const Network> members, const Budget& budget)
      : gpu_(std::move(gpu)),
        shape_(members.front().shape),
        most_bytes_(budget.window_bytes),
        general_(*gpu_, members, budget) {}

  void score(const Windows& windows, std::span<float> scores) const override {
    check_windows(shape_, windows, scores);
    const std::vector<size_t> order = longest_first(windows);
    Sequences sequences;
    for (size_t first = 0, end = 0; first < order.size(); first = end) {
      sequences.clear();
      do {
        sequences.add(windows, order[end++], shape_.kind);
      } while (end < order.size() && sequences.x.size() * sizeof(float) < most_bytes_);
      const std::vector<float> sorted = general_.score(sequences);
      for (size_t i = first; i < end; ++i) scores[order[i]] = sorted[i - first];
    }
  }

 private:
  // A block of the recurrence takes as many steps as the longest of its windows.
  static std::vector<size_t> longest_first(const Windows& windows) {
    std::vector<size_t> live(windows.size());
    for (size_t window = 0; window < live.size(); ++window) {
      for (size_t r = 0; r < windows.rows; ++r) live[window] += windows.live(window, r) ? 1 : 0;
    }
    std::vector<size_t> order(live.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](size_t a, size_t b) { return live[a] > live[b]; });
    return order;
  }

  std::shared_ptr<const Gpu> gpu_;
  Shape shape_;
  size_t most_bytes_;
  GeneralPath general_;
};

class GpuDevice final : public Device {
 public:
  GpuDevice(std::shared_ptr<const Gpu> gpu, GpuPath path, const Budget& budget)
      : gpu_(std::move(gpu)), path_(path), budget_(budget) {}

  std::string description() const override { return gpu_->description(); }
  std::unique_ptr<Scorer> scorer(const Model& model, std::span<const Column> columns) const override {
    return std::make_unique<GpuScorer>(gpu_, model, columns, path_, budget_);
  }
  std::unique_ptr<WindowScorer> window_scorer(std::span<const Network> members) const override {
    return std::make_unique<GpuWindowScorer>(gpu_, members, budget_);
  }

 private:
  std::shared_ptr<const Gpu> gpu_;
  GpuPath path_;
  Budget budget_;
};

}  // namespace

std::unique_ptr<Device> gpu_device(std::shared_ptr<const Gpu> gpu, GpuPath path, const Budget& budget) {
  return std::make_unique<GpuDevice>(std::move(gpu), path, budget);
}

}  // namespace metarnn::gpu
