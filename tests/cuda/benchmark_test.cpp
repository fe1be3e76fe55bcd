#include "bench/rates/benchmark.h"

#include <gmock/gmock.h>

#include "tests/emulator/test_gpus.h"

namespace metarnn::bench {
namespace {

TEST(BenchmarkOnAGpu, CountsTheBytesThatCrossPcieAndPrintsEveryColumn) {
  const BenchmarkRequest request{
      {"16"}, 300, {.seconds = 0, .resident_variants = 16}, false, {{test::emulated_gpu()}}};
  const BenchmarkResult result = run_benchmark(request, [](const std::string&) {});
  ASSERT_EQ(result.devices.size(), 1U);
  // 56 bytes of codes for each row, missense or not, and about 6 of plan.
  EXPECT_NEAR(result.devices[0].shapes.at(0).rates.uploaded_bytes, 70, 10);
  EXPECT_THAT(as_text(result),
              testing::ContainsRegex("emulated GPU\n.*\n16 +fused kernel( +[0-9.]+%?){6}\n"));
  EXPECT_THAT(as_json(result), testing::HasSubstr("\"pcie_share\""));
}

}  // namespace
}  // namespace metarnn::bench
