#include "core/io/dataset_file.h"
#include "tests/support/program.h"
#include "tests/support/tiny_gene.h"

namespace metarnn::test {
namespace {

using testing::HasSubstr;

std::string classes(const Path& path) {
  const Hdf5Reader file(path);
  return file.attribute("pathogenic").value_or("") + " and " + file.attribute("benign").value_or("");
}

TEST(DatasetCommand, WritesThePublicLayoutWithAddedColumns) {
  const Scratch folder;
  run_ok({"add", "--store", tiny_gene_store(folder), "--from",
          folder.write("genes.csv", "gene,pLI\nGENE1,0.9\n"), "--features",
          folder.write("pLI.yaml", "features: {name: pLI, range: [0, 1], damaging: high}"), "--by", "gene",
          "-o", folder / "more.h5"});
  const std::string labels =
      folder.write("l.csv", "chr,pos,ref,alt,label\n1,101,A,C,1\n1,102,A,C,0\n1,103,A,C,VUS\n");
  EXPECT_THAT(
      run_ok({"dataset", "--store", folder / "more.h5", "--labels", labels, "-o", folder / "d.h5"}).err,
      HasSubstr("1  skipped: uncertain significance"));
  const Hdf5Reader file(folder / "d.h5");
  EXPECT_EQ(file.dimensions("x"), (Dimensions{2, 11, 5}));
  EXPECT_EQ(file.dimensions("mask"), (Dimensions{2, 11}));
  EXPECT_EQ(file.read<uint8_t>("label"), (std::vector<uint8_t>{1, 0}));
  EXPECT_EQ(file.read_strings("variant"), (std::vector<std::string>{"1:101:A:C", "1:102:A:C"}));
  EXPECT_EQ(file.read_strings("features").back(), "pLI");
  EXPECT_THAT(file.attribute("inputs").value_or(""), HasSubstr("l.csv crc32c:"));
}

TEST(DatasetCommand, BadInputExitsTwoAndLeavesNoOutput) {
  const Scratch folder;
  const std::string store = tiny_gene_store(folder);
  const std::string both = folder.write("both.csv", "chr,pos,ref,alt,label\n1,101,A,C,1\n1,102,A,C,0\n");
  const std::string one = folder.write("one.csv", "chr,pos,ref,alt,label\n1,101,A,C,1\n");
  const std::string out = folder / "out.h5";
  run_ok({"dataset", "--store", store, "--labels", both, "-o", folder / "d.h5"});
  EXPECT_TRUE(
      is_refused({"dataset", "--store", store, "--labels", one, "-o", out}, folder, {"both classes"}));
  EXPECT_TRUE(is_refused({"dataset", "--store", folder / "d.h5", "--labels", both, "-o", out}, folder,
                         {"is a metarnn dataset, where a metarnn store is needed"}));
  EXPECT_TRUE(
      is_refused({"dataset", "--store", store, "--labels", both, "-o", both}, folder, {"also an input"}));
}

TEST(DatasetCommand, DoesNotDependOnTheThreadCount) {
  const Scratch folder;
  run_ok({"simulate", "--variants", "20000", "--store", "-o", folder.path()});
  for (const char* threads : {"1", "3"}) {
    run_ok({"dataset", "--store", folder / "store.h5", "--labels", folder / "clinvar.vcf.gz", "--threads",
            threads, "-o", folder / threads});
  }
  EXPECT_EQ(content_checksum(Hdf5Reader(folder / "1")), content_checksum(Hdf5Reader(folder / "3")));
}

TEST(DatasetCommand, JoinsRealLabelsOnEitherAssembly) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const Scratch folder;
  const std::string store = folder / "store.h5";
  const std::string out = folder / "d.h5";
  const std::string recent = reference_file("labels/clinvar_2025-11_11genes.tsv");
  run_ok(
      {"ingest", "--features", "dbnsfp4", "-o", store, reference_file("dbnsfp/dbNSFP4.2a_11genes.tsv.gz")});
  EXPECT_TRUE(is_refused({"dataset", "--store", store, "--labels", recent, "--assembly", "hg19", "-o", out},
                         folder, {"others match on GRCh38"}));
  // The counts are from joining the text files with awk.
  run_ok({"dataset", "--store", store, "--labels", recent, "-o", out});
  EXPECT_EQ(classes(out), "370 and 308");
  run_ok({"dataset", "--store", store, "--labels", recent, "--exclude",
          reference_file("labels/clinvar_2020-08_GRCh38_11genes.vcf.gz"), "-o", out});
  EXPECT_EQ(classes(out), "256 and 275");
  run_ok({"dataset", "--store", store, "--labels", reference_file("tables/clingen_2019_GRCh37.tsv.gz"), "-o",
          out});
  EXPECT_EQ(classes(out), "58 and 10");
}

}  // namespace
}  // namespace metarnn::test
