// Trained weights are harder on precision than random ones: with plain float16 these give errors of 1e-3.
#include "bench/gpu_check/random_blocks.h"
#include "bench/rates/timing.h"
#include "core/io/keras_file.h"
#include "cuda/gpu_device.h"
#include "infer/predict.h"
#include "tests/emulator/test_gpus.h"
#include "tests/support/files.h"

namespace metarnn::test {
namespace {

TEST(AuthorsWeights, KeepFloat32AccuracyInTheFusedKernel) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const Network network = read_keras(Hdf5Reader(reference_file("keras/RNN_DNN_adam.h5")));
  const bench::Workload workload = bench::random_workload({.codons = 200, .columns = network.shape.inputs});
  const Model model{{network}, workload.preprocessing};
  const std::unique_ptr<Scorer> scorer = gpu::gpu_device(emulated_gpu())->scorer(model, workload.columns);
  const std::unique_ptr<Scorer::Lane> lane = scorer->open_lane();
  const std::span<const float> scores = bench::score_block(*lane, workload.blocks[0], network.shape.inputs);
  const double error = bench::largest_error(scores, model, workload, workload.blocks[0]);
  EXPECT_LT(error, 5e-5);  // half of what a GPU may differ from the CPU
  RecordProperty("error", testing::PrintToString(error));
}

TEST(AuthorsWeights, GiveTensorFlowsScoresOnTheGeneralPath) {
  SKIP_WITHOUT_REFERENCE_DATA();
  for (const auto& [model, data] : {std::pair("keras/RNN_DNN_adam.h5", "keras/snv_expected.h5"),
                                    std::pair("keras/RNN_DNN_indel_adam.h5", "keras/indel_expected.h5")}) {
    const std::vector<float> scores =
        predict(reference_file(model), reference_file(data), *gpu::gpu_device(emulated_gpu()));
    EXPECT_THAT(scores, testing::Pointwise(testing::FloatNear(2e-5),
                                           Hdf5Reader(reference_file(data)).read<float>("score")));
  }
}

}  // namespace
}  // namespace metarnn::test
