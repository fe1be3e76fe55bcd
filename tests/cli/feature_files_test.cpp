#include "core/io/store.h"
#include "core/text.h"
#include "tests/support/program.h"

namespace metarnn::test {
namespace {

using testing::HasSubstr;

struct Release {
  const char* file;
  const char* features;
  size_t count;
};

class ShippedFeatureFile : public testing::TestWithParam<Release> {};

INSTANTIATE_TEST_SUITE_P(
    Releases, ShippedFeatureFile,
    testing::Values(Release{"dbnsfp/releases/dbNSFP4.0a_GRCh37.txt.gz", "dbnsfp4.0", 28},
                    Release{"dbnsfp/dbNSFP4.0c_SIK1B.tsv.gz", "dbnsfp4.0c", 23},
                    Release{"dbnsfp/dbNSFP4.1a_OR4F5.tsv.gz", "dbnsfp4", 28},
                    Release{"dbnsfp/releases/dbNSFP4.2a_GRCh37.txt.gz", "dbnsfp4", 28},
                    Release{"dbnsfp/releases/dbNSFP4.3a_GRCh37.txt.gz", "dbnsfp4", 28},
                    Release{"dbnsfp/releases/dbNSFP4.4a_GRCh37.txt.gz", "dbnsfp4.4", 28},
                    Release{"dbnsfp/dbNSFP4.5a_SRY.tsv.gz", "dbnsfp4.4", 28},
                    Release{"dbnsfp/releases/dbNSFP4.5c_GRCh37.txt.gz", "dbnsfp4.4c", 23},
                    Release{"dbnsfp/dbNSFP4.7a_OR4F5.tsv.gz", "dbnsfp4.4", 28},
                    Release{"dbnsfp/releases/dbNSFP4.8c_GRCh37.txt.gz", "dbnsfp4.4c", 23},
                    Release{"dbnsfp/releases/dbNSFP4.9a_GRCh37.txt.gz", "dbnsfp4.4", 28},
                    Release{"dbnsfp/releases/dbNSFP5.2a_GRCh37.txt.gz", "dbnsfp5", 26},
                    Release{"dbnsfp/releases/dbNSFP5.2c_GRCh38.txt.gz", "dbnsfp5c", 21},
                    Release{"tables/clingen_2020_odd_GRCh37.tsv.gz", "clingen", 14}));

TEST_P(ShippedFeatureFile, ReadsItsReleaseAndIsNamedWhenAnotherIsTried) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const Scratch folder;
  const std::string source = reference_file(GetParam().file);
  const std::string fitting = GetParam().features;
  const std::string other = fitting == "clingen" ? "dbnsfp4" : "clingen";
  EXPECT_TRUE(is_refused({"ingest", "--features", other, "-o", folder / "s.h5", source}, folder,
                         {"lacks", "fits --features " + fitting + "\n"}));
  run_ok({"ingest", "--features", fitting, "-o", folder / "s.h5", source});
  EXPECT_EQ(Store(folder / "s.h5").columns().features.size(), GetParam().count);
}

// A real release with some of its headings changed.
std::string renamed(const char* release, const std::vector<std::pair<std::string, std::string>>& names) {
  std::string text = read_text(reference_file(release));
  for (const auto& [from, to] : names) text.replace(text.find('\t' + from + '\t') + 1, from.size(), to);
  return text;
}

TEST(FeatureFiles, ReleasesWithNoSampleAreReadByTheirKnownDifferences) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const Scratch folder;
  const std::string commercial = renamed("dbnsfp/releases/dbNSFP4.5c_GRCh37.txt.gz",
                                         {{"phyloP470way_mammalian_rankscore", "phyloP30way_mammalian"},
                                          {"phastCons470way_mammalian", "phastCons30way_mammalian"}});
  const std::string early =
      renamed("dbnsfp/releases/dbNSFP5.2a_GRCh37.txt.gz", {{"MutPred2_score", "MutPred_score"}});
  run_ok({"ingest", "--features", "dbnsfp4c", "-o", folder / "a.h5", folder.write("a.tsv", commercial)});
  run_ok({"ingest", "--features", "dbnsfp5.0", "-o", folder / "b.h5", folder.write("b.tsv", early)});
  EXPECT_EQ(Store(folder / "a.h5").columns().features.size(), 23U);
  EXPECT_EQ(Store(folder / "b.h5").columns().features.size(), 26U);
}

TEST(FeatureFiles, TheAdviceForAnUnknownReleaseIsAFileThatWorks) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const Scratch folder;
  const std::string source = folder.write(
      "new.tsv", renamed("dbnsfp/releases/dbNSFP5.2a_GRCh37.txt.gz", {{"MVP_score", "MVP2_score"}}));
  const std::string message =
      run_metarnn({"ingest", "--features", "dbnsfp4", "-o", folder / "s.h5", source}).err;
  ASSERT_THAT(message, HasSubstr("\n  base: dbnsfp5\n  drop: [MVP_score]\n"));
  const std::string advised = folder.write("new.yaml", message.substr(message.find("  base:")));
  run_ok({"ingest", "--features", advised, "-o", folder / "s.h5", source});
  EXPECT_EQ(Store(folder / "s.h5").columns().features.size(), 25U);
}

TEST(FeatureFiles, ABaseIsChangedInPlaceAndExtendedAtItsEnd) {
  const Scratch folder;
  folder.write("base.yaml",
               "assembly: hg19\nfeatures:\n- {name: a, frequency: true}\n- {name: b, frequency: true}\n"
               "- {name: c, frequency: true}\n");
  const std::string features = folder.write("mine.yaml",
                                            "base: base\ndrop: b\nfeatures:\n- {name: d, frequency: true}\n- "
                                            "{name: a, range: [0, 9], damaging: low}\n");
  run_ok({"ingest", "--features", features, "-o", folder / "s.h5",
          folder.write("t.csv", "chr,pos,ref,alt,a,c,d\n1,5,A,C,8,0,0\n")});
  const Store store(folder / "s.h5");
  EXPECT_EQ(join(names(store.columns().features), " "), "a c d");
  EXPECT_EQ(store.assembly(), Assembly::grch37);
}

TEST(FeatureFiles, AMisspeltDropOrACircleOfBasesIsRefused) {
  const Scratch folder;
  const std::string table = folder.write("t.csv", "chr,pos,ref,alt\n");
  const std::string misspelt = folder.write("misspelt.yaml", "base: dbnsfp4\ndrop: [SIFT_scores]\n");
  const std::string circle = folder.write("a.yaml", "base: b\n");
  folder.write("b.yaml", "base: a\n");
  EXPECT_TRUE(is_refused({"ingest", "--features", misspelt, "-o", folder / "s.h5", table}, folder,
                         {"line 2", "Did you mean 'SIFT_score'"}));
  EXPECT_TRUE(
      is_refused({"ingest", "--features", circle, "-o", folder / "s.h5", table}, folder, {"limit of 8"}));
}

}  // namespace
}  // namespace metarnn::test
