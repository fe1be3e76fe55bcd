// The path that serves every shape. For each GRU layer, one cuBLAS product projects the live rows of all
// windows, and one kernel runs all of the steps; the dense layers are cuBLAS products too.
#pragma once

#include <span>
#include <vector>

#include "cuda/budget.h"
#include "cuda/pool.h"
#include "cuda/sequences.h"
#include "cuda/weights.h"

namespace metarnn::gpu {

class GeneralPath {
 public:
  GeneralPath(const Gpu& gpu, std::span<const Network> members, const Budget& budget);
  ~GeneralPath();

  // One score for each window. Several threads may call this at once.
  std::vector<float> score(const Sequences& sequences) const;

 private:
  class Workspace;

  Constants constants_;
  std::vector<GeneralNetwork> members_;
  mutable Pool<Workspace> workspaces_;
};

}  // namespace metarnn::gpu
