#include "infer/cpu/entry_preparer.h"

#include <algorithm>
#include <bit>

namespace metarnn::cpu {
namespace {

constexpr size_t kMostPatternsKept = 1 << 13;

bool fits_simd(const FeatureBinding& binding) {
  return binding.columns() <= kMostSimdColumns;
}

}  // namespace

InputLayout::InputLayout(const FeatureBinding& binding) {
  for (const FeatureBinding::Input& input : binding.inputs()) {
    places.push_back(fits_simd(binding) ? input.column : places.size());
    used = std::max(used, places.back() + 1);
  }
  width = round_up(used, kWidestVector);
}

EntryPreparer::EntryPreparer(const Simd& simd, const FeatureBinding& binding)
    : simd_(&simd), binding_(&binding), layout_(binding), wide_rows_(binding) {
  if (!fits_simd(binding)) return;
  const size_t width = layout_.width;
  decoding_ = {binding.columns(), round_up(layout_.used, simd.lanes), 0, Floats(width), Floats(width),
               Floats(width)};
  for (const FeatureBinding::Input& input : binding.inputs()) {
    decoding_.used |= uint64_t{1} << input.column;
    decoding_.square[input.column] = input.square;
    decoding_.linear[input.column] = input.linear;
    decoding_.constant[input.column] = input.constant;
  }
}

std::span<Code> EntryPreparer::codes(size_t rows) {
  const size_t size = rows * binding_->columns();
  codes_.resize(std::max(codes_.size(), size + kWidestVector));
  return {codes_.data(), size};
}

const EntryPreparer::Solution& EntryPreparer::solution(uint64_t missing) {
  Recent& recent = recent_[missing * 0x9e3779b97f4a7c15ULL >> 56];
  if (recent.missing == missing) return *recent.solution;
  if (solved_.size() > kMostPatternsKept) {
    solved_.clear();
    recent_.fill({});
  }
  const auto [found, is_new] = solved_.try_emplace(missing);
  Solution& solution = found->second;
  if (is_new) {
    const std::vector<size_t>& places = layout_.places;
    MissingPattern pattern;
    for (size_t i = 0; i < places.size(); ++i) {
      if ((missing >> places[i] & 1) != 0) pattern.set(i);
    }
    const Imputation imputation = binding_->solve(pattern);
    solution.weights.reserve(imputation.missing.size() * decoding_.width);
    for (size_t m = 0; m < imputation.missing.size(); ++m) {
      solution.columns.push_back(static_cast<uint16_t>(places[imputation.missing[m]]));
      for (size_t i = 0; i < places.size(); ++i) {
        solution.weights[m * decoding_.width + places[i]] = imputation.weights[m * places.size() + i];
      }
    }
  }
  recent = {missing, &solution};
  return solution;
}

Rows EntryPreparer::prepare(std::span<const uint32_t> rows) {
  const Rows x{prepared_.reserve((rows.size() + kSpareRows) * layout_.width), layout_.width};
  if (!fits_simd(*binding_)) {
    fresh_columns_.clear();
    const size_t columns = binding_->columns();
    for (size_t i = 0; i < rows.size(); ++i)
      wide_rows_.prepare({&codes_[rows[i] * columns], columns}, {x[i], layout_.used});
    return x;
  }
  missing_.resize(std::max(missing_.size(), rows.size()));
  changed_.resize(missing_.size());
  fresh_columns_.resize(rows.size());
  simd_->compare(decoding_, codes_.data(), rows, missing_.data(), changed_.data());
  simd_->decode(decoding_, codes_.data(), rows, x);
  const uint64_t* const missing = missing_.data();
  const uint64_t* const changed = changed_.data();
  uint8_t* const fresh = fresh_columns_.data();
  // An imputed value depends on the rest of its row, so it counts as changed.
  for (size_t i = 0; i < rows.size(); ++i)
    fresh[i] = static_cast<uint8_t>(std::bit_width(changed[i] | missing[i] | 1));
  for (size_t i = 0; i < rows.size(); ++i) {
    if (missing_[i] == 0) continue;
    const Solution& solved = solution(missing_[i]);
    simd_->impute(solved.columns, solved.weights.data(), decoding_.width, x[i]);
  }
  return x;
}

}  // namespace metarnn::cpu
