// A column of annotations, and the 16-bit codes in which the store holds its values.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace metarnn {

using Code = uint16_t;
inline constexpr Code kMissingCode = 0xffff;
inline constexpr double kHighestCode = 0xfffe;
inline constexpr size_t kMostColumns = 256;
// A frequency enters a model as log10(frequency + kFrequencyFloor).
inline constexpr double kFrequencyFloor = 1e-6;

// Any value is more damaging than a missing one.
constexpr bool is_more_damaging(Code code, Code than, bool low_is_damaging) {
  return code != kMissingCode && (than == kMissingCode || (low_is_damaging ? code < than : code > than));
}

// The value that a model sees, before standardising, as (square * code + linear) * code + constant. Scores
// are linear in their code. Frequencies are quadratic, which keeps them within 0.1% down to 4e-9 and spares
// the kernels a logarithm.
struct Decoding {
  double square = 0;
  double linear = 0;
  double constant = 0;

  double operator()(Code code) const { return (square * code + linear) * code + constant; }
};

struct Column {
  std::string name;
  std::vector<std::string> sources;  // the source's columns; the most damaging of their values counts
  double low = 0;
  double high = 1;
  bool low_is_damaging = false;
  bool is_frequency = false;    // an allele frequency, which is 0 where it is missing
  bool uses_frequency = false;  // a score computed from allele frequencies

  // `value` must lie in [low, high].
  Code encode(double value) const;
  // In the source's own units.
  std::optional<double> value(Code code) const;
  Decoding decoding() const;

  friend bool operator==(const Column&, const Column&) = default;
};

std::vector<std::string> names(std::span<const Column> columns);
std::optional<size_t> find_column(std::span<const Column> columns, std::string_view name);

}  // namespace metarnn
