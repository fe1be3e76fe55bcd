#include "cuda/imputation_table.h"

#include <bit>

namespace metarnn::gpu {

ImputationTable::ImputationTable(const Gpu& gpu, const FeatureBinding& binding, size_t padded_inputs,
                                 const Budget& budget)
    : binding_(&binding),
      row_length_(padded_inputs),
      most_patterns_(budget.patterns),
      most_rows_(budget.imputation_bytes / sizeof(float) / padded_inputs),
      slot_count_(std::bit_ceil(2 * budget.patterns)),  // at most half full, so every search ends
      slots_(gpu),
      staging_(gpu),
      device_slots_(gpu),
      device_weights_(gpu) {
  slots_.reserve(slot_count_);
  device_slots_.reserve(slot_count_);
  device_weights_.reserve(most_rows_ * row_length_);
  clear();
}

size_t ImputationTable::place_of(uint64_t pattern) const {
  for (size_t place = pattern_hash(pattern);; ++place) {
    const uint64_t found = slots_.data()[place % slot_count_].pattern;
    if (found == pattern || found == 0) return place % slot_count_;
  }
}

bool ImputationTable::add(std::span<const uint64_t> patterns) {
  size_t rows = rows_;
  for (const uint64_t pattern : patterns) rows += std::popcount(pattern);
  if (patterns_ + patterns.size() > most_patterns_ || rows > most_rows_) return false;

  const size_t inputs = binding_->inputs().size();
  for (const uint64_t pattern : patterns) {
    const Imputation imputation = binding_->solve({{pattern}});
    slots_.data()[place_of(pattern)] = {pattern, static_cast<uint32_t>(rows_)};
    for (size_t m = 0; m < imputation.missing.size(); ++m, ++rows_) {
      const float* weights = &imputation.weights[m * inputs];
      unsent_.insert(unsent_.end(), weights, weights + inputs);
      unsent_.resize(unsent_.size() + row_length_ - inputs);
    }
  }
  patterns_ += patterns.size();
  is_sent_ = false;
  return true;
}

void ImputationTable::clear() {
  std::fill_n(slots_.data(), slot_count_, PatternSlot{});
  unsent_.clear();
  patterns_ = rows_ = 0;
  is_sent_ = false;
}

Imputations ImputationTable::send(Stream& stream) {
  if (!is_sent_) {
    // Pinning memory stalls every stream, so take enough at once for most blocks.
    std::copy(unsent_.begin(), unsent_.end(),
              staging_.reserve(std::max(unsent_.size(), most_rows_ * row_length_ / 16)));
    copy(stream, device_weights_.data() + rows_ * row_length_ - unsent_.size(), staging_.data(),
         unsent_.size());
    copy(stream, device_slots_.data(), slots_.data(), slot_count_);
    unsent_.clear();
    is_sent_ = true;
  }
  return {device_slots_.data(), reinterpret_cast<const Float4*>(device_weights_.data()),
          static_cast<uint32_t>(slot_count_ - 1)};
}

}  // namespace metarnn::gpu
