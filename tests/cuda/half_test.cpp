#include "cuda/half.h"

#include <gtest/gtest.h>

#include "core/random.h"

namespace metarnn::gpu {
namespace {

TEST(Half, HasTheValuesThatIeee754Gives) {
  const std::vector<std::pair<Half, float>> known{
      {0x0000, 0}, {0x0001, 0x1p-24F}, {0x03ff, 0x3ffp-24F}, {0x0400, 0x1p-14F}, {0x3555, 0x555p-12F},
      {0x3c00, 1}, {0xc000, -2},       {0x7bff, 65504},      {0xfc00, -INFINITY}};
  for (const auto& [half, value] : known) {
    EXPECT_EQ(from_half(half), value);
    EXPECT_EQ(to_half(value), half);
  }
  EXPECT_TRUE(std::isnan(from_half(to_half(NAN))));
}

TEST(Half, RoundsToTheNearestAndTiesToEven) {
  for (Half below = 0; below < 0x7c00; ++below) {
    const float middle = (from_half(below) + (below == 0x7bff ? 65536 : from_half(below + 1))) / 2;
    ASSERT_EQ(to_half(std::nextafter(middle, 0.0F)), below);
    ASSERT_EQ(to_half(middle), below + below % 2);
    ASSERT_EQ(to_half(std::nextafter(middle, INFINITY)), below + 1);
  }
}

TEST(Half, TwoOfThemKeepTwentyTwoBits) {
  Random random(1);
  for (int i = 0; i < 10000; ++i) {
    const auto value = static_cast<float>(random.normal() * std::pow(10, random.uniform(-6, 4)));
    const SplitHalf parts(value);
    ASSERT_NEAR(double{from_half(parts.high)} + from_half(parts.low), value,
                std::max(std::abs(value) * 0x1p-22, 0x1p-25));
  }
}

}  // namespace
}  // namespace metarnn::gpu
