#include "core/io/config.h"
#include "tests/support/files.h"

namespace metarnn::test {
namespace {

using testing::HasSubstr;

std::string error_of(const char* yaml) {
  return input_error([&] { Config::parse(yaml, "f.yaml"); });
}

TEST(YamlTree, AnAliasIsItsValueUnderItsOwnKey) {
  const Config config = Config::parse("a: &x {b: [1, 2], c: ~}\nd: *x\n", "f.yaml");
  EXPECT_THAT(config.require("d").require("b").texts(), testing::ElementsAre("1", "2"));
  EXPECT_EQ(config.require("d").find("c"), nullptr);
  EXPECT_THAT(input_error([&] { config.require("d").require("b").number(); }), HasSubstr("d.b must be"));
}

TEST(YamlTree, TakesOneDocumentAmongEmptyOnes) {
  EXPECT_EQ(Config::parse("---\na: 1\n---\n# end\n", "f.yaml").require("a").integer(0, 9), 1);
  EXPECT_TRUE(Config::parse("# nothing\n", "f.yaml").is_null());
  EXPECT_THAT(error_of("a: 1\n---\na: 2\n"), HasSubstr("several YAML documents"));
}

TEST(YamlTree, RefusesRepeatedAndCompoundKeysByLine) {
  EXPECT_THAT(error_of("a: 1\nb:\na: 2\n"), HasSubstr("f.yaml, line 3: 'a' is given twice"));
  EXPECT_THAT(error_of("a: 1\n[b]: 2\n"), HasSubstr("f.yaml, line 2: a key must be a word"));
}

}  // namespace
}  // namespace metarnn::test
