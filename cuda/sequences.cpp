#include "cuda/sequences.h"

namespace metarnn::gpu {
namespace {

// Adds a row for each of a base's entries, and then their mean unless that is the same row.
void add_base(std::span<const uint32_t> rows, std::span<const Code> codes, RowPreparer& preparer,
              std::vector<float>& x) {
  const size_t columns = preparer.binding().columns();
  const size_t inputs = preparer.binding().inputs().size();
  const size_t first = x.size();
  x.resize(first + (rows.size() > 1 ? rows.size() + 1 : rows.size()) * inputs);
  const float share = 1 / static_cast<float>(rows.size());
  float* mean = x.data() + x.size() - inputs;
  for (size_t allele = 0; allele < rows.size(); ++allele) {
    const std::span<float> prepared(&x[first + allele * inputs], inputs);
    preparer.prepare(codes.subspan(rows[allele] * columns, columns), prepared);
    if (rows.size() == 1) return;
    for (size_t i = 0; i < inputs; ++i) mean[i] += share * prepared[i];
  }
}

}  // namespace

void Sequences::clear() {
  x.clear();
  source.clear();
  windows.clear();
}

void Sequences::assign(const Plan& plan, std::span<const Code> codes, RowPreparer& preparer) {
  clear();
  const std::vector<uint32_t>& start = plan.base_start;
  const size_t inputs = preparer.binding().inputs().size();
  std::vector<uint32_t> first_source(start.size());  // so a live base's mean is just before the next base's
  for (size_t base = 0; base + 1 < start.size(); ++base) {
    const auto rows = std::span(plan.entry_row).subspan(start[base], start[base + 1] - start[base]);
    if (!rows.empty()) add_base(rows, codes, preparer, x);
    first_source[base + 1] = static_cast<uint32_t>(x.size() / inputs);
  }

  for (size_t own = 0; own + 1 < start.size(); ++own) {
    for (uint32_t allele = 0; allele < start[own + 1] - start[own]; ++allele) {
      Sequence window{static_cast<uint32_t>(source.size()), 0, 0, 0};
      for (size_t base = own / 3 * 3 - 3; base < own / 3 * 3 + 6; ++base) {
        if (start[base] == start[base + 1]) continue;
        source.push_back(base == own ? first_source[base] + allele : first_source[base + 1] - 1);
        ++window.rows;
        window.forward_steps += base <= own ? 1 : 0;
        window.backward_steps += base >= own ? 1 : 0;
      }
      windows.push_back(window);
    }
  }
}

void Sequences::add(const Windows& from, size_t window, VariantKind kind) {
  Sequence added{static_cast<uint32_t>(source.size()), 0, 0, 0};
  for (size_t r = 0; r < from.rows; ++r) {
    if (!from.live(window, r)) continue;
    source.push_back(static_cast<uint32_t>(x.size() / from.features));
    x.insert(x.end(), from.row(window, r).begin(), from.row(window, r).end());
    ++added.rows;
    added.forward_steps += kind != VariantKind::snv || r <= kSnvCenterRow ? 1 : 0;
    added.backward_steps += kind != VariantKind::snv || r >= kSnvCenterRow ? 1 : 0;
  }
  windows.push_back(added);
}

}  // namespace metarnn::gpu
