#include "core/features/dataset.h"

#include <algorithm>
#include <limits>

#include "core/error.h"

namespace metarnn {

std::span<const Code> Dataset::alleles(size_t window, size_t row) const {
  const size_t at = window * window_rows(kind) + row;
  return std::span(allele_codes)
      .subspan(allele_start[at] * columns.size(), (allele_start[at + 1] - allele_start[at]) * columns.size());
}

void Dataset::add_row(std::span<const Code> codes) {
  allele_codes.insert(allele_codes.end(), codes.begin(), codes.end());
  const size_t count = allele_codes.size() / columns.size();
  if (count > std::numeric_limits<uint32_t>::max()) reject("there are too many variants for one dataset");
  allele_start.push_back(static_cast<uint32_t>(count));
}

void Dataset::add(const Dataset& other, size_t window) {
  windows.add(other.windows, window);
  labels.push_back(other.labels[window]);
  variants.push_back(other.variants[window]);
  transcripts.push_back(other.transcripts[window]);
  genes.push_back(other.genes[window]);
  protein_changes.push_back(other.protein_changes[window]);
  frequencies.push_back(other.frequencies[window]);
  codons.push_back(other.codons[window]);
  for (size_t row = 0; row < window_rows(kind); ++row) add_row(other.alleles(window, row));
  const size_t width = comparison_columns.size();
  const auto values = std::span(other.comparisons).subspan(window * width, width);
  comparisons.insert(comparisons.end(), values.begin(), values.end());
}

Dataset Dataset::empty_copy() const {
  return {.kind = kind,
          .assembly = assembly,
          .preprocessing = preprocessing,
          .windows = {windows.rows, windows.features},
          .columns = columns,
          .comparison_columns = comparison_columns};
}

Dataset Dataset::select(std::span<const size_t> chosen) const {
  Dataset subset = empty_copy();
  for (const size_t window : chosen) subset.add(*this, window);
  return subset;
}

std::vector<size_t> Dataset::variant_starts() const {
  std::vector<size_t> starts;
  for (size_t window = 0; window < size(); ++window) {
    if (window == 0 || variants[window] != variants[window - 1]) starts.push_back(window);
  }
  starts.push_back(size());
  return starts;
}

Windows prepare_windows(const Dataset& dataset, const Preprocessing& preprocessing) {
  const FeatureBinding binding(preprocessing, dataset.columns);
  RowPreparer preparer(binding);
  return prepare_windows(dataset, preparer);
}

Windows prepare_windows(const Dataset& dataset, RowPreparer& preparer) {
  const size_t width = dataset.columns.size();
  Windows windows{window_rows(dataset.kind), preparer.binding().inputs().size()};
  windows.x.resize(dataset.size() * windows.rows * windows.features);
  windows.mask.resize(dataset.size() * windows.rows);
  std::vector<float> prepared(windows.features);
  for (size_t window = 0; window < dataset.size(); ++window) {
    for (size_t row = 0; row < windows.rows; ++row) {
      const std::span<const Code> codes = dataset.alleles(window, row);
      if (codes.empty()) continue;
      const std::span<float> mean = windows.unmask(window, row);
      const size_t alleles = codes.size() / width;
      for (size_t allele = 0; allele < alleles; ++allele) {
        preparer.prepare(codes.subspan(allele * width, width), prepared);
        std::ranges::transform(mean, prepared, mean.begin(), std::plus());
      }
      for (float& value : mean) value /= static_cast<float>(alleles);
    }
  }
  return windows;
}

}  // namespace metarnn
