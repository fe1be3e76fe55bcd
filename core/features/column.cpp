#include "core/features/column.h"

#include <algorithm>

namespace metarnn {
namespace {

// log10 of (frequency + floor) / floor at a frequency of 1.
const double kDecades = std::log10(1 + 1 / kFrequencyFloor);

}  // namespace

Code Column::encode(double value) const {
  if (!is_frequency) return static_cast<Code>(std::lrint((value - low) * (kHighestCode / (high - low))));
  if (value == 0) return 0;
  return static_cast<Code>(
      std::lrint(std::sqrt(std::log10(1 + value / kFrequencyFloor) / kDecades) * kHighestCode));
}

std::optional<double> Column::value(Code code) const {
  if (code == kMissingCode) return {};
  if (!is_frequency) return decoding()(code);
  return std::min(1.0, kFrequencyFloor * (std::pow(10.0, decoding().square * code * code) - 1));
}

Decoding Column::decoding() const {
  if (is_frequency) return {kDecades / (kHighestCode * kHighestCode), 0, std::log10(kFrequencyFloor)};
  return {0, (high - low) / kHighestCode, low};
}

std::vector<std::string> names(std::span<const Column> columns) {
  std::vector<std::string> result;
  for (const Column& column : columns) result.push_back(column.name);
  return result;
}

std::optional<size_t> find_column(std::span<const Column> columns, std::string_view name) {
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].name == name) return i;
  }
  return {};
}

}  // namespace metarnn
