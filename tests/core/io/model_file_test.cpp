#include "core/io/model_file.h"

#include <limits>

#include "tests/support/files.h"

namespace metarnn::test {
namespace {

using testing::HasSubstr;

Model small_model() {
  const Shape shape{VariantKind::indel, 2, {3, 4}, {5}};
  Model model;
  model.members = {random_network(shape, 1), random_network(shape, 2)};
  model.preprocessing = {{"a", "b"}, {0, 1}, {0, 1}, {0.5F, -3}, {2, 1}, {1, 1}, {1, 0, 0, 1}};
  model.config = "seed: 1\n";
  model.assembly = Assembly::grch37;
  model.variants = {*parse_variant("17:100:C:T"), *parse_variant("X:200:CAAA:C")};
  model.codons = {{contig_number(17), Position(101)}, {Contig::x, Position(202)}};
  model.validated = {0, 1};
  model.holdout = 0.25;
  return model;
}

std::string error_reading(const Model& model) {
  const Scratch folder;
  write_model(folder / "model.h5", model, {});
  return input_error([&] { read_model(folder / "model.h5"); });
}

TEST(ModelFile, GivesBackWhatWasWritten) {
  const Scratch folder;
  const Model written = small_model();
  write_model(folder / "model.h5", written, {});
  const Model read = read_model(folder / "model.h5");
  EXPECT_TRUE(read.members == written.members);
  EXPECT_TRUE(read.preprocessing == written.preprocessing);
  EXPECT_TRUE(read.variants == written.variants);
  EXPECT_TRUE(read.codons == written.codons);
  EXPECT_EQ(read.validated, written.validated);
  EXPECT_EQ(read.config, written.config);
  EXPECT_EQ(read.assembly, Assembly::grch37);
  EXPECT_EQ(read.holdout, 0.25);
}

TEST(ModelFile, ChecksumFollowsTheWeightsAndNotTheCommand) {
  const Scratch folder;
  Model model = small_model();
  write_model(folder / "a.h5", model, {"one command"});
  write_model(folder / "b.h5", model, {"another"});
  model.members[1].dense[0].bias[0] += 1;
  write_model(folder / "c.h5", model, {"one command"});
  EXPECT_EQ(read_model(folder / "a.h5").checksum, read_model(folder / "b.h5").checksum);
  EXPECT_NE(read_model(folder / "a.h5").checksum, read_model(folder / "c.h5").checksum);
}

TEST(ModelFile, RefusesWeightsThatDoNotFitTheShape) {
  Model model = small_model();
  model.members[1] = random_network({VariantKind::indel, 2, {3, 5}, {5}}, 1);
  EXPECT_THAT(error_reading(model), HasSubstr("members/1/gru1/forward/input does not fit"));
}

TEST(ModelFile, RefusesAShapePastTheLimits) {
  Model model = small_model();
  model.members = {zero_network({VariantKind::snv, 2, {1}, {kMostUnits + 1}})};
  EXPECT_THAT(error_reading(model), HasSubstr("dense_units is past the limits"));
}

TEST(ModelFile, RefusesAScaleOfZero) {
  Model model = small_model();
  model.preprocessing.scale[1] = 0;
  EXPECT_THAT(error_reading(model), HasSubstr("scale of 'b'"));
}

TEST(ModelFile, NeverWritesAWeightThatIsNotFinite) {
  const Scratch folder;
  Model model = small_model();
  model.members[0].gru[0][1].recurrent[2] = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THROW(write_model(folder / "model.h5", model, {}), std::runtime_error);
  EXPECT_THAT(folder.files(), testing::IsEmpty());
}

TEST(ModelFile, SaysWhyAKerasFileCannotScoreVariants) {
  SKIP_WITHOUT_REFERENCE_DATA();
  EXPECT_THAT(input_error([] { read_model(reference_file("keras/RNN_DNN_adam.h5")); }),
              HasSubstr("never published"));
}

}  // namespace
}  // namespace metarnn::test
