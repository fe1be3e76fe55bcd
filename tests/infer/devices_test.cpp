#include "infer/devices.h"

#include "bench/gpu_check/random_blocks.h"
#include "bench/rates/timing.h"
#include "core/error.h"
#include "core/io/module.h"
#include "infer/checked_device.h"
#include "infer/cpu_device.h"
#include "infer/score_store.h"
#include "tests/emulator/test_gpus.h"
#include "tests/support/models.h"

namespace metarnn::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A machine with emulated GPUs, of which the first few cannot be used.
struct Machine final : GpuDriver {
  explicit Machine(int gpus, int unusable = 0) : gpus_(gpus), unusable_(unusable) {}

  int count() const override { return gpus_; }
  std::shared_ptr<const gpu::Gpu> open(int index) const override {
    if (index < unusable_) fail("it is too old");
    opened.push_back(index);
    return emulated_gpu();
  }

  mutable std::vector<int> opened;

 private:
  int gpus_;
  int unusable_;
};

std::vector<int> opened(std::string_view choice, const Machine& machine) {
  const size_t chosen = choose_gpus(choice, machine).gpus.size();
  EXPECT_EQ(chosen, machine.opened.size());
  return machine.opened;
}

TEST(DeviceChoice, OpensTheGpusThatItNames) {
  EXPECT_THAT(opened("cpu", Machine(3)), IsEmpty());
  EXPECT_THAT(opened("cuda", Machine(3)), ElementsAre(0));
  EXPECT_THAT(opened("cuda:2", Machine(3)), ElementsAre(2));
  EXPECT_THAT(opened("cuda:2, 0", Machine(3)), ElementsAre(2, 0));
}

TEST(DeviceChoice, AutoTakesTheFirstUsableGpuOrSaysWhyItTookTheCpu) {
  EXPECT_THAT(opened("auto", Machine(3, 1)), ElementsAre(1));
  EXPECT_THAT(open_device(choose_gpus("auto", Machine(2, 2)))->description(),
              testing::MatchesRegex("CPU.*too old"));
  EXPECT_THAT(open_device(choose_gpus("auto", Machine(0)))->description(),
              testing::MatchesRegex("CPU.*no GPU"));
}

TEST(DeviceChoice, RefusesAGpuThatIsAbsentOrUnusableAndAnyOtherText) {
  const auto error = [](std::string_view choice) {
    return input_error([&] { choose_gpus(choice, Machine(2, 1)); });
  };
  EXPECT_THAT(error("cuda"), HasSubstr("too old"));
  EXPECT_THAT(error("cuda:2"), HasSubstr("the last GPU here is cuda:1"));
  EXPECT_THAT(error("cuda:1,1"), HasSubstr("twice"));
  for (const char* choice :
       {"", "gpu", "cuda:", "cuda:1,", "cuda:-1", "cuda:x", "cuda0", "cuda:4294967297"}) {
    EXPECT_THAT(error(choice), HasSubstr("must be auto, cpu, cuda")) << choice;
  }
}

TEST(DeviceChoice, TheCudaModuleLoadsAndItsErrorsReachTheProgram) {
  auto* open = module_entry<decltype(metarnn_open_gpu)>("cuda", "metarnn_open_gpu");
  if (open == nullptr) GTEST_SKIP() << "this build has no CUDA";
  EXPECT_THAT([&] { return std::unique_ptr<gpu::Gpu>(open(1000)); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("CUDA failed to")));
}

TEST(SeveralGpus, TakeLanesInTurn) {
  const bench::Workload workload = bench::random_workload({.codons = 10});
  const Model model = workload.model({.gru = {16}});
  const std::array gpus{std::make_shared<gpu::EmulatedGpu>(), std::make_shared<gpu::EmulatedGpu>()};
  const std::unique_ptr<Scorer> scorer =
      open_device(ChosenGpus{{gpus[0], gpus[1]}})->scorer(model, workload.columns);
  for (const auto& gpu : gpus) {
    EXPECT_EQ(gpu->launches(gpu::Kernel::fused_16_32), 0U);
    const std::unique_ptr<Scorer::Lane> lane = scorer->open_lane();
    const std::span<const float> scores = bench::score_block(*lane, workload.blocks[0], 28);
    EXPECT_LT(bench::largest_error(scores, model, workload, workload.blocks[0]), 2e-5);
    EXPECT_GT(gpu->launches(gpu::Kernel::fused_16_32), 0U);
  }
}

TEST(SeveralGpus, WriteTheScoresThatOneDoes) {
  const Scratch folder;
  const Store store(simulated_store(folder, {1500}, 100));
  const Model model = random_model(store);
  const auto score_on = [&](const ChosenGpus& chosen) {
    score_store(store, model, *open_device(chosen)->scorer(model, store.columns().features),
                {folder / "scores.tsv"});
    return read_text(folder / "scores.tsv");
  };
  EXPECT_EQ(score_on({{emulated_gpu(), emulated_gpu()}}), score_on({{emulated_gpu()}}));
}

// The CPU, with every logit a little off.
struct FaultyDevice final : Device {
  explicit FaultyDevice(float shift) : shift_(shift) {}

  std::string description() const override { return "cuda:7"; }
  std::unique_ptr<Scorer> scorer(const Model& model, std::span<const Column> columns) const override {
    return cpu_device()->scorer({shifted(model.members), model.preprocessing}, columns);
  }
  std::unique_ptr<WindowScorer> window_scorer(std::span<const Network> members) const override {
    return cpu_device()->window_scorer(shifted(members));
  }

 private:
  std::vector<Network> shifted(std::span<const Network> members) const {
    std::vector<Network> result(members.begin(), members.end());
    result[0].dense.back().bias[0] += shift_;
    return result;
  }

  float shift_;
};

TEST(CheckedDevice, StopsAtScoresThatAreNotTheCpusAndGoesOnStopping) {
  const bench::Workload workload = bench::random_workload({.codons = 100});
  const Model model = workload.model({.gru = {16}});
  const Windows windows = bench::random_windows(model.shape(), 20, 1);
  std::vector<float> scores(windows.size());
  const auto stops =
      testing::ThrowsMessage<std::runtime_error>(testing::MatchesRegex("cuda:7: .* where the CPU gives .*"));

  // A sigmoid's slope is at most 1/4, so only the first of these is within the tolerance.
  for (const float shift : {3e-4F, 1e-3F, NAN}) {
    const std::unique_ptr<Device> device =
        checked_device(std::make_unique<FaultyDevice>(shift), cpu_device());
    const std::unique_ptr<Scorer> scorer = device->scorer(model, workload.columns);
    const auto score_rows = [&] { bench::score_block(*scorer->open_lane(), workload.blocks[0], 28); };
    const auto score_windows = [&] { device->window_scorer(model.members)->score(windows, scores); };
    if (shift == 3e-4F) {
      EXPECT_NO_THROW(score_rows());
      EXPECT_NO_THROW(score_windows());
    } else {
      EXPECT_THAT(score_rows, stops) << shift;
      EXPECT_THAT(score_rows, stops) << shift;
      EXPECT_THAT(score_windows, stops) << shift;
    }
  }
}

}  // namespace
}  // namespace metarnn::test
