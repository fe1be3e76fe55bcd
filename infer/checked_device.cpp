#include "infer/checked_device.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>

#include "core/error.h"

namespace metarnn {
namespace {

constexpr size_t kFirstSample = 256;
// Of every later batch, since one may take a path through the device that the first did not.
constexpr size_t kLaterSample = 4;

class Check {
 public:
  Check(std::string device, std::unique_ptr<WindowScorer> trusted, const Shape& shape)
      : device_(std::move(device)), trusted_(std::move(trusted)), inputs_(shape.inputs) {}

  // add(i, windows) adds the window of scores[i], which has `rows` rows.
  void compare(std::span<const float> scores, size_t rows,
               const std::function<void(size_t, Windows&)>& add) const {
    if (scores.empty()) return;
    const size_t count = std::min(scores.size(), agreed_ < kFirstSample ? kFirstSample : kLaterSample);
    const auto sampled = [&](size_t i) { return i * (scores.size() - 1) / std::max<size_t>(count - 1, 1); };
    Windows sample{rows, inputs_};
    for (size_t i = 0; i < count; ++i) add(sampled(i), sample);
    std::vector<float> expected(count);
    trusted_->score(sample, expected);
    for (size_t i = 0; i < count; ++i) {
      const float score = scores[sampled(i)];
      if (std::abs(score - expected[i]) <= kDeviceTolerance) continue;
      fail(
          "{}: gave a score of {:.6f} where the CPU gives {:.6f}, so it cannot be trusted. Use --device cpu, "
          "and run scripts/gpu-check to look for the fault",
          device_, score, expected[i]);
    }
    agreed_ += count;
  }

 private:
  std::string device_;
  std::unique_ptr<WindowScorer> trusted_;
  size_t inputs_;
  mutable std::atomic<size_t> agreed_ = 0;
};

class CheckedScorer final : public Scorer {
 public:
  CheckedScorer(const Device& device, const Device& trusted, const Model& model,
                std::span<const Column> columns)
      : scorer_(device.scorer(model, columns)),
        binding_(model.preprocessing, columns),
        check_(device.description(), trusted.window_scorer(model.members), model.shape()) {}

  std::unique_ptr<Lane> open_lane() const override { return std::make_unique<CheckedLane>(*this); }
  std::string description() const override { return scorer_->description(); }

 private:
  class CheckedLane final : public Lane {
   public:
    explicit CheckedLane(const CheckedScorer& owner)
        : check_(owner.check_), lane_(owner.scorer_->open_lane()), preparer_(owner.binding_) {}

    std::span<Code> codes(size_t rows) override { return codes_ = lane_->codes(rows); }

    std::span<const float> score(const Plan& plan) override {
      const std::span<const float> scores = lane_->score(plan);
      check_.compare(scores, kSnvWindowRows, [&](size_t entry, Windows& sample) {
        add_window(plan, static_cast<uint32_t>(entry), codes_, preparer_, sample);
      });
      return scores;
    }

   private:
    const Check& check_;
    std::unique_ptr<Lane> lane_;
    RowPreparer preparer_;
    std::span<Code> codes_;
  };

  std::unique_ptr<Scorer> scorer_;
  FeatureBinding binding_;
  Check check_;
};

class CheckedWindowScorer final : public WindowScorer {
 public:
  CheckedWindowScorer(const Device& device, const Device& trusted, std::span<const Network> members)
      : scorer_(device.window_scorer(members)),
        check_(device.description(), trusted.window_scorer(members), members.front().shape) {}

  void score(const Windows& windows, std::span<float> scores) const override {
    scorer_->score(windows, scores);
    check_.compare(scores, windows.rows,
                   [&](size_t window, Windows& sample) { sample.add(windows, window); });
  }

 private:
  std::unique_ptr<WindowScorer> scorer_;
  Check check_;
};

class CheckedDevice final : public Device {
 public:
  CheckedDevice(std::unique_ptr<Device> device, std::shared_ptr<const Device> trusted)
      : device_(std::move(device)), trusted_(std::move(trusted)) {}

  std::string description() const override { return device_->description(); }
  std::unique_ptr<Scorer> scorer(const Model& model, std::span<const Column> columns) const override {
    return std::make_unique<CheckedScorer>(*device_, *trusted_, model, columns);
  }
  std::unique_ptr<WindowScorer> window_scorer(std::span<const Network> members) const override {
    return std::make_unique<CheckedWindowScorer>(*device_, *trusted_, members);
  }

 private:
  std::unique_ptr<Device> device_;
  std::shared_ptr<const Device> trusted_;
};

}  // namespace

std::unique_ptr<Device> checked_device(std::unique_ptr<Device> device,
                                       std::shared_ptr<const Device> trusted) {
  return std::make_unique<CheckedDevice>(std::move(device), std::move(trusted));
}

}  // namespace metarnn
