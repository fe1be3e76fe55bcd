#include "train/torch/dropout_mask.h"

#include <array>

namespace metarnn {

void draw_dropout_mask(std::span<float> mask, double rate, Random& random) {
  const std::array<float, 2> outcomes{0, static_cast<float>(1 / (1 - rate))};
  const auto threshold = static_cast<uint64_t>(rate * 0x10000);
  uint64_t bits = 0;  // sixteen for each value
  for (size_t i = 0; i < mask.size(); ++i, bits >>= 16) {
    if (i % 4 == 0) bits = random.bits();
    mask[i] = outcomes[(bits & 0xffff) >= threshold ? 1 : 0];
  }
}

}  // namespace metarnn
