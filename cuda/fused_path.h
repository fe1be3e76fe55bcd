// The host's side of the fused kernel.
#pragma once

#include <span>

#include "core/features/plan.h"
#include "cuda/budget.h"
#include "cuda/memory.h"
#include "cuda/pool.h"

namespace metarnn::gpu {

class FusedPath {
 public:
  static bool takes(const Shape& shape);

  // `binding` must outlive this.
  FusedPath(const Gpu& gpu, std::span<const Network> members, const FeatureBinding& binding,
            const Budget& budget);
  ~FusedPath();

  // `codes` and `scores` are pinned. Several threads may call this at once. Returns false for a block that is
  // beyond the kernel: one with a window of over 128 entries, more patterns of missing inputs than the budget
  // holds, or a value above kLargestFusedValue. That depends on the block alone, never on earlier ones.
  bool score(std::span<const Code> codes, const Plan& plan, std::span<float> scores) const;

 private:
  class Workspace;

  Launch launch_{};
  FusedArguments arguments_{};
  Constants constants_;
  mutable Pool<Workspace> workspaces_;
};

}  // namespace metarnn::gpu
