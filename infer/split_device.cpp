#include "infer/split_device.h"

#include <atomic>

namespace metarnn {
namespace {

template <typename Part>
struct Turns {
  const Part& next() const { return *parts[taken++ % parts.size()]; }

  std::vector<std::unique_ptr<Part>> parts;
  mutable std::atomic<size_t> taken = 0;
};

struct SplitScorer final : Scorer {
  std::unique_ptr<Lane> open_lane() const override { return turns.next().open_lane(); }
  std::string description() const override { return turns.parts.front()->description(); }

  Turns<Scorer> turns;
};

struct SplitWindowScorer final : WindowScorer {
  void score(const Windows& windows, std::span<float> scores) const override {
    turns.next().score(windows, scores);
  }

  Turns<WindowScorer> turns;
};

class SplitDevice final : public Device {
 public:
  SplitDevice(std::vector<std::unique_ptr<Device>> devices, std::string description)
      : devices_(std::move(devices)), description_(std::move(description)) {}

  std::string description() const override { return description_; }

  std::unique_ptr<Scorer> scorer(const Model& model, std::span<const Column> columns) const override {
    auto split = std::make_unique<SplitScorer>();
    for (const auto& device : devices_) split->turns.parts.push_back(device->scorer(model, columns));
    return split;
  }

  std::unique_ptr<WindowScorer> window_scorer(std::span<const Network> members) const override {
    auto split = std::make_unique<SplitWindowScorer>();
    for (const auto& device : devices_) split->turns.parts.push_back(device->window_scorer(members));
    return split;
  }

 private:
  std::vector<std::unique_ptr<Device>> devices_;
  std::string description_;
};

}  // namespace

std::unique_ptr<Device> split_device(std::vector<std::unique_ptr<Device>> devices, std::string description) {
  return std::make_unique<SplitDevice>(std::move(devices), std::move(description));
}

}  // namespace metarnn
