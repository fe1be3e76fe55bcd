#include "core/io/field_scan.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/random.h"
#include "core/text.h"

namespace metarnn::test {
namespace {

TEST(FieldScan, AgreesWithTheStandardLibraryAtEveryLength) {
  Random random(1);
  for (size_t size = 1; size < 300; ++size) {
    std::string text(size, ' ');
    // Every other text has fields that span whole strides.
    for (char& c : text)
      c = random.between(0, size % 2 == 0 ? 4 : 80) == 0 ? '\t' : "abcd"[random.between(0, 3)];
    EXPECT_EQ(count_byte(text, '\t'), std::ranges::count(text, '\t'));
    const std::string ending = text.substr(size - std::min<size_t>(size, 5));
    for (const std::string& word : {ending, ending + 'a', std::string("d")}) {
      EXPECT_EQ(find_text(text, word), std::min(text.find(word), size)) << text;
    }
    const std::vector<std::string_view> fields = split(text, '\t');
    std::vector<uint32_t> wanted;
    std::vector<std::string_view> expected;
    std::vector<size_t> expected_ends;
    for (uint32_t i = 0; i < fields.size(); ++i) {
      if (i + 1 < fields.size()) expected_ends.push_back(fields[i + 1].data() - text.data() - 1);
      if (i + 1 < fields.size() && random.between(0, 2) != 0) continue;
      wanted.push_back(i);
      expected.push_back(fields[i]);
    }
    std::vector<std::string_view> picked(wanted.size());
    EXPECT_EQ(pick_fields(text, '\t', wanted, picked), fields.size());
    EXPECT_EQ(picked, expected);
    std::vector<size_t> ends(fields.size());
    EXPECT_FALSE(find_field_ends(text, '\t', ends));
    ends.pop_back();
    EXPECT_TRUE(find_field_ends(text, '\t', ends));
    EXPECT_EQ(ends, expected_ends);
  }
}

}  // namespace
}  // namespace metarnn::test
