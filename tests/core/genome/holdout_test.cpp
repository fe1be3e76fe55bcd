#include "core/genome/holdout.h"

#include <gtest/gtest.h>

namespace metarnn {
namespace {

TEST(Holdout, ReservesTheShareAskedForAndNestsSmallerShares) {
  int reserved = 0;
  for (int32_t codon = 0; codon < 40'000; ++codon) {
    const Locus locus{contig_number(1 + codon % 22), Position(1'000'000 + 3 * (codon / 22))};
    reserved += is_held_out(locus, 0.25) ? 1 : 0;
    ASSERT_FALSE(is_held_out(locus, 0));
    ASSERT_TRUE(!is_held_out(locus, 0.1) || is_held_out(locus, 0.25));
  }
  EXPECT_NEAR(reserved, 10'000, 350);  // four binomial standard deviations
}

// Old models' holdouts depend on it. The value is from a separate implementation of the hash.
TEST(Holdout, NeverChanges) {
  const Locus codon{contig_number(17), Position(7'675'088)};
  EXPECT_FALSE(is_held_out(codon, 0.932298430));
  EXPECT_TRUE(is_held_out(codon, 0.932298431));
}

}  // namespace
}  // namespace metarnn
