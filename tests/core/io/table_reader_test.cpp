#include "core/io/table_reader.h"

#include "tests/support/files.h"

namespace metarnn::test {
namespace {

using testing::HasSubstr;

// Each row as "id=value".
std::string read_pairs(std::string_view text, const TableOptions& options) {
  const Scratch folder;
  TableReader table(folder.write("table.txt", text), options);
  const size_t id = table.layout().require({"id"});
  const size_t value = table.layout().require({"value"});
  std::string pairs;
  while (table.next()) {
    const auto number = table.number(value);
    pairs += std::string(table.cell(id)) + "=" + (number ? std::to_string(*number) : "none") + " ";
  }
  return pairs;
}

TEST(TableReader, ReadsATableTheSameHoweverItWasSaved) {
  for (const char* text : {
           "id\tvalue\tnote\na\t0.5\tx, y\nb\t.\tx; y\nc\t-1.25\tx y\n",
           "id,value,note\r\na,0.5,\"x, y\"\r\nb,,x; y\r\nc,-1.25,x y",
           "\xef\xbb\xbfID;Value;Note\na;0,5;x, y\nb;NA;\"x; y\"\nc;-1,25;x y\n",
           "\"id\",\"value\",\"note\"\n\"a\",\"0,5\",\"say "
           "\"\"x\"\"\"\n\"b\",\"\",\"\"\n\"c\",\"-1,25\",\"\"\n",
           "My results,,\n,,\nid,value,note\na,0.5,\n,,\nb,#N/A,\n\nc,-1.25,\n,,\n",
           "Exported on Monday\n\n#id\tvalue\tnote\na\t0.5\tx\nb\tnan\tx\n#id\tvalue\tnote\nc\t-1.25\tx\n",
           "id   value note\na    0.5   x\nb    NA    x\nc    -1.25 x\n",
           "id, value, note\na, 0.5, x,\nb, , x,\nc, -1.25, x,\n",
           "id\tvalue\n1\ta\t0.5\n2\tb\tNA\n3\tc\t-1.25\n",
       }) {
    EXPECT_EQ(read_pairs(text, {}), "a=0.500000 b=none c=-1.250000 ") << text;
    EXPECT_EQ(read_pairs(text, {{"id"}}), "a=0.500000 b=none c=-1.250000 ") << text;
  }
}

TEST(TableReader, NamesTheLineAndCauseOfWhatItRefuses) {
  const auto error = [](std::string_view text) { return input_error([&] { read_pairs(text, {{"id"}}); }); };
  EXPECT_THAT(error("id\tvalue\na\t1\nb\nc\t2\n"),
              HasSubstr("line 3: has 1 cell, where the table has 2 columns"));
  EXPECT_THAT(error("id\tvalue\na\tlow\n"), HasSubstr("line 2: value is 'low', which is not a number"));
  EXPECT_THAT(error("id\tvalue\na\t1,234\n"), HasSubstr("no thousands separator"));
  EXPECT_THAT(error("id\tvalu\na\t1\n"), HasSubstr("Did you mean 'valu'?"));
  EXPECT_THAT(error("id\tvalue\tvalue\na\t1\t2\n"), HasSubstr("2 columns are named 'value'"));
  EXPECT_THAT(error("\n\n"), HasSubstr("is empty"));
  EXPECT_THAT(error(std::string_view("\xff\xfei\0d\0", 6)), HasSubstr("UTF-16"));
}

TEST(TableReader, ReadsATableWithoutAHeaderFromItsFirstRow) {
  const Scratch folder;
  TableReader table(folder.write("table.txt", "a 1\nb 2\n"), {.has_header = false});
  ASSERT_TRUE(table.next());
  EXPECT_EQ(table.cell(0), "a");
  EXPECT_EQ(table.number(1), 1);
}

}  // namespace
}  // namespace metarnn::test
