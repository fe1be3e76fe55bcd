// What the device benchmarks score, and the work that it takes. Standard library only, for scripts/gpu-check.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/features/plan.h"
#include "core/model/model.h"

namespace metarnn::bench {

struct NamedShape {
  std::string name;
  Shape shape;  // without its inputs
};

// The published missense shape comes first.
const std::vector<NamedShape>& benchmark_shapes();

struct PlannedBlock {
  std::vector<Code> codes;
  Plan plan;
  size_t variants = 0;  // the missense rows that it answers for; the plan has a few more entries
};

// Blocks of a store, in memory.
struct Workload {
  std::vector<Column> columns;
  Preprocessing preprocessing;
  std::vector<PlannedBlock> blocks;

  // Random weights over all of the columns.
  Model model(Shape shape, size_t members = 1) const;
  // The blocks end to end as one, as many times over as it takes to have that many variants.
  PlannedBlock joined(size_t variants) const;
};

// Random values. Of the indels, 60% touch one codon, and each further codon is 40% as common as the last.
Windows random_windows(const Shape& shape, size_t count, uint64_t seed);

// The least that a variant needs: multiply-adds when all that can be shared is, and bytes in and out.
struct Work {
  double multiply_adds = 0;
  double bytes = 0;
};

Work work_for(const Shape& shape, const Workload& workload);
Work work_for(const Shape& shape, const Windows& windows);

}  // namespace metarnn::bench
