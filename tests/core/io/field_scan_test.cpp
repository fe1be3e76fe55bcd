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
    for (char& c : text) c = "\tabcd"[random.between(0, 4)];
    EXPECT_EQ(count_byte(text, '\t'), std::ranges::count(text, '\t'));
    const std::string ending = text.substr(size - std::min<size_t>(size, 5));
    for (const std::string& word : {ending, ending + 'a', std::string("d")}) {
      EXPECT_EQ(find_text(text, word), std::min(text.find(word), size)) << text;
    }
    const std::vector<std::string_view> fields = split(text, '\t');
    const std::vector wanted{static_cast<uint32_t>(fields.size() - 1)};
    std::vector<std::string_view> picked(1);
    EXPECT_EQ(pick_fields(text, '\t', wanted, picked), fields.size());
    EXPECT_EQ(picked[0], fields.back());
  }
}

}  // namespace
}  // namespace metarnn::test
