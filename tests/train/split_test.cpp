#include "train/split.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/random.h"

namespace metarnn {
namespace {

struct Grouped {
  std::vector<std::vector<uint32_t>> groups;
  std::vector<uint8_t> labels;

  void add(int pathogenic, int benign) {
    groups.emplace_back();
    for (int i = 0; i < pathogenic + benign; ++i) {
      groups.back().push_back(labels.size());
      labels.push_back(i < pathogenic ? 1 : 0);
    }
  }
  std::optional<Split> split(uint64_t seed) const { return stratified_split(groups, labels, 0.3, seed); }
  double count(const std::vector<uint32_t>& side, uint8_t label) const {
    return std::ranges::count_if(side, [&](uint32_t example) { return labels[example] == label; });
  }
};

TEST(Split, GivesEachClassItsShareAndKeepsGroupsWhole) {
  for (uint64_t seed = 1; seed <= 10; ++seed) {
    Random random(seed);
    Grouped data;
    for (int codon = 0; codon < 400; ++codon) {
      data.add(random.chance(0.2) ? random.between(1, 4) : 0, random.between(0, 3));
    }
    const Split split = data.split(seed).value();
    ASSERT_EQ(split.training.size() + split.validation.size(), data.labels.size());
    for (const uint8_t label : {0, 1}) {
      const double validated = data.count(split.validation, label);
      EXPECT_NEAR(validated / (validated + data.count(split.training, label)), 0.3, 0.02);
    }
    for (const std::vector<uint32_t>& group : data.groups) {
      const size_t validated = std::ranges::count_if(
          group, [&](uint32_t example) { return std::ranges::binary_search(split.validation, example); });
      ASSERT_TRUE(validated == 0 || validated == group.size());
    }
    EXPECT_EQ(data.split(seed)->validation, split.validation);
    EXPECT_NE(data.split(seed + 1)->validation, split.validation);
  }
}

TEST(Split, GivesBothSidesBothClassesEvenWithTwoGenes) {
  Grouped data;
  data.add(200, 10);
  data.add(3, 300);
  const Split split = data.split(1).value();
  for (const uint8_t label : {0, 1}) {
    EXPECT_GT(data.count(split.training, label), 0);
    EXPECT_GT(data.count(split.validation, label), 0);
  }
}

TEST(Split, IsImpossibleWhereOneGroupHoldsAllOfAClass) {
  Grouped data;
  data.add(20, 5);
  data.add(0, 30);
  data.add(0, 30);
  EXPECT_FALSE(data.split(1));
}

}  // namespace
}  // namespace metarnn
