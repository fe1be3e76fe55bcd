// From stored codes to a model's inputs: decode, standardise, and impute what is missing.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/features/column.h"

namespace metarnn {

// What a dataset records and a model inherits.
struct Preprocessing {
  std::vector<std::string> features;
  std::vector<uint8_t> is_frequency;    // 1 for an allele frequency
  std::vector<uint8_t> uses_frequency;  // 1 for an allele frequency or a score computed from one
  std::vector<float> center;            // prepared = (value - center) / scale
  std::vector<float> scale;
  // 0 for a column that was empty or constant in the sample; it is always prepared as zero.
  std::vector<uint8_t> informative;
  // [features, features], of the standardised scores, ridge included. Frequencies are uncorrelated with the
  // rest by construction, so they never fill in a score. The model for a subset of the features is the
  // matching submatrix.
  std::vector<double> covariance;

  size_t size() const { return features.size(); }
  // The preprocessing of some of the features, in the given order.
  Preprocessing select(std::span<const size_t> chosen) const;
  friend bool operator==(const Preprocessing&, const Preprocessing&) = default;
};

// Bit i is set where input i is missing.
struct MissingPattern {
  std::array<uint64_t, kMostColumns / 64> bits{};

  void set(size_t input) { bits[input / 64] |= uint64_t{1} << input % 64; }
  bool has(size_t input) const { return (bits[input / 64] >> input % 64 & 1) != 0; }
  bool any() const { return *this != MissingPattern{}; }
  friend bool operator==(const MissingPattern&, const MissingPattern&) = default;

  struct Hash {
    size_t operator()(const MissingPattern& pattern) const;
  };
};

// The conditional mean for one pattern: input missing[m] is the sum over i of weights[m, i] * prepared[i].
// Weights of missing inputs are zero.
struct Imputation {
  std::vector<uint16_t> missing;
  std::vector<float> weights;  // [missing, inputs]
};

// A preprocessing bound to the columns of one store. Immutable, so threads share it.
class FeatureBinding {
 public:
  // The prepared value of a code that is not missing is (square * code + linear) * code + constant.
  struct Input {
    uint32_t column;
    float square;
    float linear;
    float constant;
  };

  // Throws InputError if the store lacks one of the features.
  FeatureBinding(const Preprocessing& preprocessing, std::span<const Column> columns);

  size_t columns() const { return columns_; }
  std::span<const Input> inputs() const { return inputs_; }
  Imputation solve(const MissingPattern& pattern) const;

 private:
  size_t columns_;
  std::vector<Input> inputs_;
  std::vector<double> precision_;  // [inputs, inputs], the inverse of the covariance
};

// Prepares rows one at a time, solving once for each pattern of missing inputs. One for each thread.
class RowPreparer {
 public:
  explicit RowPreparer(const FeatureBinding& binding) : binding_(&binding) {}

  const FeatureBinding& binding() const { return *binding_; }
  // `codes` is a row of the store; `prepared` has one place for each input. Returns what was imputed.
  MissingPattern prepare(std::span<const Code> codes, std::span<float> prepared);

 private:
  const FeatureBinding* binding_;
  std::unordered_map<MissingPattern, Imputation, MissingPattern::Hash> solved_;
};

// Fits all columns of a store to a sample of its missense rows, [rows, columns]. No labels are involved.
Preprocessing fit_preprocessing(std::span<const Column> columns, std::span<const Code> sample);

}  // namespace metarnn
