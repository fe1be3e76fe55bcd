// Choosing a device, and `bench`, as a user without a GPU meets them.
#include <nlohmann/json.hpp>

#include "tests/support/models.h"
#include "tests/support/program.h"

namespace metarnn::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// CUDA then finds no GPU, whatever the machine has. The loader lists each library that it loads.
Outcome run_without_gpu(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"env", "CUDA_VISIBLE_DEVICES=-1", "LD_DEBUG=files", program_path()});
  return run_command(arguments);
}

TEST(WithoutAGpu, AutoSaysSoCudaIsRefusedAndTheCpuLoadsNothingOfCuda) {
  const Scratch folder;
  const std::string store = simulated_store(folder, {300});
  const std::string model = random_model_file(folder, store);
  const auto score = [&](const std::string& device) {
    return run_without_gpu({"score", "--store", store, "--model", model, "--device", device});
  };

  const Outcome cpu = score("cpu");
  EXPECT_EQ(cpu.status, 0);
  EXPECT_THAT(cpu.err, HasSubstr("file=libhts"));
  for (const char* library : {"file=libcuda", "file=libcublas", "cuda.so"})
    EXPECT_THAT(cpu.err, Not(HasSubstr(library)));

  const Outcome chosen = score("auto");
  EXPECT_EQ(chosen.out, cpu.out);
  EXPECT_THAT(chosen.err, testing::ContainsRegex("on CPU .*, as "));

  const Outcome refused = score("cuda");
  EXPECT_EQ(refused.status, 2);
  EXPECT_EQ(refused.out, "");
  EXPECT_THAT(refused.err, HasSubstr("Use --device cpu"));
}

std::vector<std::string> quick_bench(const Scratch& folder) {
  return {"env",          "TMPDIR=" + folder.path().string(),
          program_path(), "bench",
          "--device",     "cpu",
          "--threads",    "1",
          "--variants",   "3000",
          "--seconds",    "0",
          "--shapes",     "16,indel"};
}

TEST(Bench, ReportsEachShapeAsJsonAndLeavesNoFiles) {
  const Scratch folder;
  std::vector<std::string> command = quick_bench(folder);
  command.emplace_back("--json");
  const Outcome outcome = run_command(command);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(folder.files(), testing::IsEmpty());

  const nlohmann::json shapes = nlohmann::json::parse(outcome.out).at("devices").at(0).at("shapes");
  ASSERT_EQ(shapes.size(), 2U);
  for (const char* figure : {"kernel", "end_to_end", "arithmetic_share", "memory_share"}) {
    EXPECT_GT(shapes[0].at(figure).get<double>(), 0) << figure;
  }
  // 2 x 48 x 28 for its projection, and 10 x 48 x 16 shared by the 6.5 or so alleles of its codon.
  EXPECT_NEAR(shapes[0].at("multiply_adds_per_variant").get<double>(), 3900, 500);
  EXPECT_EQ(shapes[1].at("model"), "BiGRU(16), BiGRU(128), sigmoid");
}

TEST(Bench, PrintsATableAndRefusesAnUnknownShape) {
  const Scratch folder;
  EXPECT_THAT(run_command(quick_bench(folder)).out,
              testing::ContainsRegex("\n16 +fused kernel +[0-9.]+ +[0-9.]+%"));
  EXPECT_TRUE(is_refused({"bench", "--shapes", "17"}, folder, {"17", "indel"}));
}

}  // namespace
}  // namespace metarnn::test
