// What a device offers: scores for a planned block of store rows, and scores for windows.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/features/column.h"
#include "core/features/plan.h"
#include "core/features/windows.h"
#include "core/model/model.h"

namespace metarnn {

// A missense model bound to the columns of a store.
class Scorer {
 public:
  // One block in flight, with the memory for it. A lane is used by one thread at a time; lanes run side by
  // side, and must not outlive their scorer.
  class Lane {
   public:
    virtual ~Lane() = default;
    // Room for a block's [rows, store columns] codes, to be read straight into. On a GPU it is pinned.
    virtual std::span<Code> codes(size_t rows) = 0;
    // The score of each entry of the plan, from the codes above. Valid until the lane is next used.
    virtual std::span<const float> score(const Plan& plan) = 0;
  };

  virtual ~Scorer() = default;
  virtual std::unique_ptr<Lane> open_lane() const = 0;
  // "fused kernel, AVX2"
  virtual std::string description() const = 0;
};

// Networks of any shape and kind, on prepared windows.
class WindowScorer {
 public:
  virtual ~WindowScorer() = default;
  // One score for each window. Runs on the calling thread, and several threads may call it at once. An SNV
  // window's centre row must be live.
  virtual void score(const Windows& windows, std::span<float> scores) const = 0;
};

class Device {
 public:
  virtual ~Device() = default;
  virtual std::string description() const = 0;
  // Both copy what they need. The first throws InputError if the store lacks one of the model's features.
  virtual std::unique_ptr<Scorer> scorer(const Model& model, std::span<const Column> columns) const = 0;
  virtual std::unique_ptr<WindowScorer> window_scorer(std::span<const Network> members) const = 0;
};

}  // namespace metarnn
