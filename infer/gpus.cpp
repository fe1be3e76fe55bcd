#include "infer/gpus.h"

#include <dlfcn.h>

#include <algorithm>

#include "core/error.h"
#include "core/io/module.h"
#include "core/text.h"

namespace metarnn {
namespace {

class CudaDriver final : public GpuDriver {
 public:
  int count() const override { return entry<decltype(metarnn_count_gpus)>("metarnn_count_gpus")(); }

  std::shared_ptr<const gpu::Gpu> open(int index) const override {
    return std::shared_ptr<const gpu::Gpu>(entry<decltype(metarnn_open_gpu)>("metarnn_open_gpu")(index));
  }

 private:
  template <typename Function>
  static Function* entry(const char* name) {
    // The module brings in cuBLAS, which takes far longer to load than this takes to fail.
    if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) fail("no NVIDIA driver is installed");
    Function* function = module_entry<Function>("cuda", name);
    if (function == nullptr) fail("metarnn was built without CUDA; build it again with nvcc on the PATH");
    return function;
  }
};

std::vector<int> parse_indexes(std::string_view choice) {
  if (choice == "cuda") return {0};
  const auto refuse = [&] {
    reject("--device is {}, but must be auto, cpu, cuda, cuda:N, or a list such as cuda:0,1", quote(choice));
  };
  if (!choice.starts_with("cuda:")) refuse();
  std::vector<int> indexes;
  for (const std::string_view part : split(choice.substr(5), ',')) {
    const std::optional<int64_t> index = parse_integer(trim(part));
    if (!index || *index < 0 || *index > INT32_MAX) refuse();
    if (std::ranges::count(indexes, *index) > 0)
      reject("--device is {}, which names a GPU twice", quote(choice));
    indexes.push_back(static_cast<int>(*index));
  }
  if (indexes.empty()) refuse();
  return indexes;
}

int count_some(const GpuDriver& driver) {
  const int count = driver.count();
  if (count == 0) fail("the driver finds no GPU");
  return count;
}

std::shared_ptr<const gpu::Gpu> first_usable(const GpuDriver& driver) {
  const int last = count_some(driver) - 1;
  for (int index = 0;; ++index) {
    try {
      return driver.open(index);
    } catch (const std::runtime_error&) {
      if (index == last) throw;
    }
  }
}

}  // namespace

const GpuDriver& cuda_driver() {
  static const CudaDriver driver;
  return driver;
}

ChosenGpus choose_gpus(std::string_view choice, const GpuDriver& driver) {
  if (choice == "cpu") return {};
  if (choice == "auto") {
    try {
      return {{first_usable(driver)}};
    } catch (const std::runtime_error& error) {
      return {{}, error.what()};
    }
  }

  const std::vector<int> indexes = parse_indexes(choice);
  ChosenGpus chosen;
  try {
    const int count = count_some(driver);
    for (const int index : indexes) {
      if (index >= count) fail("the last GPU here is cuda:{}", count - 1);
      chosen.gpus.push_back(driver.open(index));
    }
  } catch (const std::runtime_error& error) {
    reject("--device is {}, but {}. Use --device cpu to do without it", quote(choice), error.what());
  }
  return chosen;
}

}  // namespace metarnn
