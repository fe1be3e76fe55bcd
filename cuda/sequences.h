// Windows as the general path takes them: only their live rows, with each distinct row held once.
#pragma once

#include <span>
#include <vector>

#include "core/features/plan.h"
#include "cuda/kernels/arguments.h"

namespace metarnn::gpu {

struct Sequences {
  std::vector<float> x;          // [distinct rows, inputs], prepared
  std::vector<uint32_t> source;  // the row of x for each live row of each window
  std::vector<Sequence> windows;

  void clear();
  // One window for each entry. Neighbouring windows share most of their rows.
  void assign(const Plan& plan, std::span<const Code> codes, RowPreparer& preparer);
  void add(const Windows& from, size_t window, VariantKind kind);
};

}  // namespace metarnn::gpu
