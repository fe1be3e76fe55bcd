#include "core/features/preprocessing.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/input_error.h"
#include "core/random.h"

namespace metarnn {
namespace {

// On the diagonal of the correlation matrix, so that near-duplicate scores do not give huge weights.
constexpr double kRidge = 0.02;
constexpr int kFitRounds = 12;
constexpr size_t kMostPatternsKept = 1 << 14;

// Gauss-Jordan elimination of `rows` x `width` values, where row m pivots on column pivots[m]. The matrices
// here are positive definite, so no row exchange is needed.
void eliminate(std::vector<double>& matrix, size_t width, std::span<const uint16_t> pivots) {
  for (size_t m = 0; m < pivots.size(); ++m) {
    double* pivot_row = &matrix[m * width];
    const double pivot = pivot_row[pivots[m]];
    if (!(pivot > 0))
      throw InputError("the imputation model is damaged: its covariance is not positive definite");
    for (size_t j = 0; j < width; ++j) pivot_row[j] /= pivot;
    for (size_t other = 0; other < pivots.size(); ++other) {
      double* row = &matrix[other * width];
      const double factor = other == m ? 0 : row[pivots[m]];
      for (size_t j = 0; j < width; ++j) row[j] -= factor * pivot_row[j];
    }
  }
}

// With P an n x n matrix and M the chosen rows, gives [M, n + M]: inverse(P[M, M]) times P[M, :], and then
// that inverse. Where P is a Gaussian's precision, these are minus the regression of M on the rest, and the
// covariance that the regression leaves.
std::vector<double> condition(std::span<const double> matrix, size_t n, std::span<const uint16_t> chosen) {
  const size_t width = n + chosen.size();
  std::vector<double> result(chosen.size() * width);
  for (size_t m = 0; m < chosen.size(); ++m) {
    std::copy_n(&matrix[chosen[m] * n], n, &result[m * width]);
    result[m * width + n + m] = 1;
  }
  eliminate(result, width, chosen);
  return result;
}

std::vector<double> inverse(std::span<const double> matrix, size_t n) {
  std::vector<uint16_t> all(n);
  for (size_t i = 0; i < n; ++i) all[i] = static_cast<uint16_t>(i);
  const std::vector<double> both = condition(matrix, n, all);
  std::vector<double> result(n * n);
  for (size_t i = 0; i < n; ++i) std::copy_n(&both[(2 * i + 1) * n], n, &result[i * n]);
  return result;
}

struct Gaussian {
  std::vector<double> mean;
  std::vector<double> covariance;
};

// One round of expectation-maximisation for a Gaussian with missing values (Dempster, Laird and Rubin 1977).
Gaussian refit(const Gaussian& old, std::span<const double> values,
               const std::map<std::vector<uint16_t>, std::vector<uint32_t>>& rows_by_pattern) {
  const size_t n = old.mean.size();
  const std::vector<double> precision = inverse(old.covariance, n);
  // Sums of the deviations from the old mean, and of their products.
  std::vector<double> shift(n);
  std::vector<double> sum(n * n);
  std::vector<double> observed(n);
  std::vector<double> row(n);
  for (const auto& [missing, rows] : rows_by_pattern) {
    const size_t width = n + missing.size();
    const std::vector<double> solved = condition(precision, n, missing);
    for (const uint32_t r : rows) {
      for (size_t i = 0; i < n; ++i) observed[i] = values[r * n + i] - old.mean[i];
      for (const uint16_t i : missing) observed[i] = 0;
      row = observed;
      for (size_t m = 0; m < missing.size(); ++m) {
        row[missing[m]] = -std::transform_reduce(observed.begin(), observed.end(), &solved[m * width], 0.0);
      }
      for (size_t i = 0; i < n; ++i) {
        shift[i] += row[i];
        for (size_t j = 0; j <= i; ++j) sum[i * n + j] += row[i] * row[j];
      }
    }
    for (size_t a = 0; a < missing.size(); ++a) {
      for (size_t b = 0; b <= a; ++b) {
        sum[missing[a] * n + missing[b]] += static_cast<double>(rows.size()) * solved[a * width + n + b];
      }
    }
  }
  const double count = std::max(static_cast<double>(values.size()) / static_cast<double>(n), 1.0);
  Gaussian next{old.mean, std::move(sum)};
  for (size_t i = 0; i < n; ++i) {
    next.mean[i] += shift[i] /= count;
    for (size_t j = 0; j <= i; ++j) {
      next.covariance[j * n + i] = next.covariance[i * n + j] =
          next.covariance[i * n + j] / count - shift[i] * shift[j];
    }
    next.covariance[i * n + i] += kRidge;
  }
  return next;
}

void fit_scale(const Column& column, std::span<const Code> sample, size_t first, size_t stride,
               Preprocessing& fitted) {
  const Decoding decode = column.decoding();
  std::vector<double> values;
  for (size_t i = first; i < sample.size(); i += stride) {
    if (sample[i] != kMissingCode) values.push_back(decode(sample[i]));
  }
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const double value : values) mean += value / count;
  double variance = 0;
  for (const double value : values) variance += (value - mean) * (value - mean) / count;
  const bool varies =
      std::any_of(values.begin(), values.end(), [&](double value) { return value != values[0]; });

  fitted.features.push_back(column.name);
  fitted.is_frequency.push_back(column.is_frequency ? 1 : 0);
  fitted.uses_frequency.push_back(column.uses_frequency ? 1 : 0);
  fitted.center.push_back(static_cast<float>(mean));
  fitted.scale.push_back(varies ? static_cast<float>(std::sqrt(variance)) : 1);
  fitted.informative.push_back(varies ? 1 : 0);
}

}  // namespace

Preprocessing Preprocessing::select(std::span<const size_t> chosen) const {
  Preprocessing result;
  for (const size_t i : chosen) {
    result.features.push_back(features.at(i));
    result.is_frequency.push_back(is_frequency[i]);
    result.uses_frequency.push_back(uses_frequency[i]);
    result.center.push_back(center[i]);
    result.scale.push_back(scale[i]);
    result.informative.push_back(informative[i]);
    for (const size_t j : chosen) result.covariance.push_back(covariance.at(i * size() + j));
  }
  return result;
}

size_t MissingPattern::Hash::operator()(const MissingPattern& pattern) const {
  uint64_t hash = 0;
  for (const uint64_t word : pattern.bits) hash = hash * 0x9e3779b97f4a7c15ULL + word;
  return mix_bits(hash);
}

FeatureBinding::FeatureBinding(const Preprocessing& preprocessing, std::span<const Column> columns)
    : columns_(columns.size()), precision_(inverse(preprocessing.covariance, preprocessing.size())) {
  std::string absent;
  for (size_t i = 0; i < preprocessing.size(); ++i) {
    const auto column = find_column(columns, preprocessing.features[i]);
    if (!column) {
      absent += (absent.empty() ? "" : ", ") + preprocessing.features[i];
      continue;
    }
    if (columns[*column].is_frequency != (preprocessing.is_frequency[i] != 0)) {
      throw InputError("the model and the store disagree on whether " + preprocessing.features[i] +
                       " is a frequency. Ingest with the feature file that the model was trained from");
    }
    const Decoding decoding = columns[*column].decoding();
    const double gain = preprocessing.informative[i] != 0 ? 1.0 / preprocessing.scale[i] : 0;
    inputs_.push_back({static_cast<uint32_t>(*column), static_cast<float>(decoding.square * gain),
                       static_cast<float>(decoding.linear * gain),
                       static_cast<float>((decoding.constant - preprocessing.center[i]) * gain)});
  }
  if (!absent.empty()) {
    throw InputError(
        "the store lacks features that the model needs: " + absent +
        ". Ingest with the feature file that the model was trained from, or retrain on this store");
  }
}

Imputation FeatureBinding::solve(const MissingPattern& pattern) const {
  const size_t n = inputs_.size();
  Imputation result;
  for (size_t i = 0; i < n; ++i) {
    if (pattern.has(i)) result.missing.push_back(static_cast<uint16_t>(i));
  }
  const std::vector<double> solved = condition(precision_, n, result.missing);
  for (size_t m = 0; m < result.missing.size(); ++m) {
    const double* row = &solved[m * (n + result.missing.size())];
    for (size_t i = 0; i < n; ++i) result.weights.push_back(pattern.has(i) ? 0 : static_cast<float>(-row[i]));
  }
  return result;
}

MissingPattern RowPreparer::prepare(std::span<const Code> codes, std::span<float> prepared) {
  const std::span<const FeatureBinding::Input> inputs = binding_->inputs();
  MissingPattern pattern;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const FeatureBinding::Input& input = inputs[i];
    const double code = codes[input.column];
    if (code == kMissingCode) pattern.set(i);
    prepared[i] = code == kMissingCode
                      ? 0
                      : static_cast<float>((input.square * code + input.linear) * code + input.constant);
  }
  if (!pattern.any()) return pattern;

  if (solved_.size() > kMostPatternsKept) solved_.clear();
  auto found = solved_.find(pattern);
  if (found == solved_.end()) found = solved_.emplace(pattern, binding_->solve(pattern)).first;
  const Imputation& imputation = found->second;
  for (size_t m = 0; m < imputation.missing.size(); ++m) {
    const auto weights = std::span(imputation.weights).subspan(m * inputs.size(), inputs.size());
    prepared[imputation.missing[m]] = static_cast<float>(std::transform_reduce(
        weights.begin(), weights.end(), prepared.begin(), 0.0, std::plus(), std::multiplies<double>()));
  }
  return pattern;
}

Preprocessing fit_preprocessing(std::span<const Column> columns, std::span<const Code> sample) {
  const size_t n = columns.size();
  Preprocessing fitted;
  for (size_t i = 0; i < n; ++i) fit_scale(columns[i], sample, i, n, fitted);

  // Frequencies and uninformative columns stay zero here, which leaves them uncorrelated with the rest.
  std::vector<double> values(sample.size());
  std::map<std::vector<uint16_t>, std::vector<uint32_t>> rows_by_pattern;
  std::vector<uint16_t> missing;
  for (uint32_t row = 0; row < sample.size() / n; ++row) {
    missing.clear();
    for (size_t i = 0; i < n; ++i) {
      if (columns[i].is_frequency || fitted.informative[i] == 0) continue;
      const Code code = sample[row * n + i];
      if (code == kMissingCode) {
        missing.push_back(static_cast<uint16_t>(i));
      } else {
        values[row * n + i] = (columns[i].decoding()(code) - fitted.center[i]) / fitted.scale[i];
      }
    }
    rows_by_pattern[missing].push_back(row);
  }

  Gaussian gaussian{std::vector<double>(n), std::vector<double>(n * n)};
  for (size_t i = 0; i < n; ++i) gaussian.covariance[i * n + i] = 1;
  for (int round = 0; round < kFitRounds; ++round) gaussian = refit(gaussian, values, rows_by_pattern);
  // Scores are not missing at random, so the mean of those present is not the Gaussian's. Centring on the
  // latter is what lets imputation do without an intercept.
  for (size_t i = 0; i < n; ++i) fitted.center[i] += static_cast<float>(gaussian.mean[i] * fitted.scale[i]);
  fitted.covariance = std::move(gaussian.covariance);
  return fitted;
}

}  // namespace metarnn
