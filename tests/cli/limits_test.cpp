// Input past a limit is refused by name, within a cap on memory that expanding it would break.
#include <fmt/core.h>
#include <hdf5.h>

#include "core/io/model_file.h"
#include "core/io/text_writer.h"
#include "tests/support/models.h"
#include "tests/support/program.h"
#include "tests/support/tiny_gene.h"

namespace metarnn::test {
namespace {

using testing::HasSubstr;

std::string repeated(std::string_view piece, size_t times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

class Limits : public testing::Test {
 protected:
  std::string refusal(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), program_path());
    arguments.insert(arguments.end(), {"--threads", "1", "-o", folder_ / "out.h5"});
#ifndef __SANITIZE_ADDRESS__  // which reserves terabytes
    arguments.insert(arguments.begin(), {"prlimit", "--data=300000000"});
#endif
    const Outcome outcome = run_command(arguments);
    EXPECT_EQ(outcome.status, 2) << outcome.err;
    EXPECT_THAT(folder_.files(), testing::Not(testing::Contains(HasSubstr("out.h5"))));
    return outcome.err;
  }

  std::string refusal_of_yaml(const std::string& yaml) const {
    return refusal({"ingest", "--features", folder_.write("f.yaml", yaml), folder_ / "gene.tsv"});
  }
  std::string refusal_of_labels(const std::string& path) const {
    return refusal({"dataset", "--store", store_, "--labels", path});
  }
  std::string refusal_of_model(const std::string& path) const {
    return refusal({"score", "--store", store_, "--model", path});
  }

  // A model in which `make(file)` has replaced one array.
  std::string altered_model(const char* name, const std::function<void(hid_t)>& make) const {
    const std::string path = random_model_file(folder_, store_);
    const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
    EXPECT_GE(H5Ldelete(file, name, H5P_DEFAULT), 0);
    make(file);
    H5Fclose(file);
    return path;
  }

  Scratch folder_;
  std::string store_ = tiny_gene_store(folder_);
};

// One-dimensional, of doubles, and left unwritten where `values` is null.
void make_array(hid_t file, const char* name, hsize_t size, const double* values = nullptr,
                const std::function<void(hid_t)>& set_layout = {}) {
  const hid_t space = H5Screate_simple(1, &size, nullptr);
  const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
  if (set_layout) set_layout(creation);
  const hid_t array = H5Dcreate2(file, name, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, creation, H5P_DEFAULT);
  EXPECT_GE(array, 0);
  if (values != nullptr) H5Dwrite(array, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
  for (const hid_t id : {array, creation, space}) H5Idec_ref(id);
}

TEST_F(Limits, YamlThatIsTooLargeTooDeepOrTooLong) {
  EXPECT_THAT(refusal_of_yaml(repeated("# comment\n", 110'000)), HasSubstr("limit of 1024 KiB"));
  EXPECT_THAT(refusal_of_yaml(repeated("- ", 200'000)), HasSubstr("limit of 32 levels"));
  EXPECT_THAT(refusal_of_yaml(repeated("[", 1'000'000)), HasSubstr("limit of 100,000 values"));
  EXPECT_THAT(refusal_of_yaml(repeated("- 1\n", 100'001)), HasSubstr("limit of 100,000 values"));
}

TEST_F(Limits, YamlAliasesThatMultiplyOrLoop) {
  std::string yaml = "- &0 x\n";
  for (int level = 1; level < 20; ++level) {
    yaml += fmt::format("- &{} [{}x]\n", level, repeated(fmt::format("*{}, ", level - 1), 9));
  }
  EXPECT_THAT(refusal_of_yaml(yaml), HasSubstr("limit of 100,000 values"));
  EXPECT_THAT(refusal_of_yaml("features: &a [*a]"), HasSubstr("inside the value that it names"));
}

TEST_F(Limits, ATableGivenAsYamlDoesNotHangTheParser) {
  EXPECT_THAT(refusal_of_yaml(",gene,score\n0,PTEN,1\n"), HasSubstr("line 1: is not valid YAML"));
}

TEST_F(Limits, AGigabyteLineOrMillionsOfColumns) {
  TextWriter megabyte(folder_ / "piece.gz");
  megabyte.write(std::string(size_t{1} << 20, 'A'));
  megabyte.commit();
  EXPECT_THAT(refusal_of_labels(folder_.write("long.gz", repeated(read_bytes(folder_ / "piece.gz"), 1024))),
              HasSubstr("line 1: is longer than the limit of 64 MiB"));
  const std::string wide = repeated(repeated("a\t", 1000), 8000);
  EXPECT_THAT(refusal_of_labels(folder_.write("wide.tsv", wide)), HasSubstr("limit of 500,000 columns"));
  const std::string rows = "chr\tpos\tref\talt\tlabel\n" + repeated("1\t101\tA\tC\t1\n", 3);
  EXPECT_THAT(refusal_of_labels(folder_.write("wide.tsv", rows + wide)),
              HasSubstr("line 5: has more than the limit"));
}

TEST_F(Limits, AnArrayThatDeclaresMoreThanItsFileCanHold) {
  const std::string model =
      altered_model("gru_units", [](hid_t file) { make_array(file, "gru_units", hsize_t{1} << 40); });
  EXPECT_THAT(refusal_of_model(model), HasSubstr("past the limit of 200 times"));
}

TEST_F(Limits, AModelThatDeclaresHugeLayers) {
  const auto with_units = [&](const std::vector<double>& units) {
    return altered_model("gru_units",
                         [&](hid_t file) { make_array(file, "gru_units", units.size(), units.data()); });
  };
  EXPECT_THAT(refusal_of_model(with_units({1e6})),
              HasSubstr("past the limits of 8 layers of 1 to 1024 units"));
  EXPECT_THAT(refusal_of_model(with_units(std::vector<double>(8, 1024))),
              HasSubstr("too small for its shape"));
}

TEST_F(Limits, AnHdf5FileCannotReadOtherFiles) {
  const std::string other = folder_.write("other", std::string(32, '\0'));
  const auto stored_outside = [&](hid_t file) {
    make_array(file, "center", 4, nullptr,
               [&](hid_t creation) { H5Pset_external(creation, other.c_str(), 0, 32); });
  };
  EXPECT_THAT(refusal_of_model(altered_model("center", stored_outside)), HasSubstr("lies in another file"));
  std::filesystem::copy_file(random_model_file(folder_, store_), folder_ / "sound.h5");
  const auto linked = [&](hid_t file) {
    H5Lcreate_external((folder_ / "sound.h5").c_str(), "center", file, "center", H5P_DEFAULT, H5P_DEFAULT);
  };
  EXPECT_THAT(refusal_of_model(altered_model("center", linked)), HasSubstr("center is absent or unreadable"));
}

}  // namespace
}  // namespace metarnn::test
