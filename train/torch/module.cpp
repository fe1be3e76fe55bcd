#include "core/io/module.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <dlfcn.h>
#include <malloc.h>

#include "train/torch/window_network.h"

namespace metarnn {
namespace {

class TorchBackend : public Backend {
 public:
  TorchBackend() {
    at::set_num_threads(1);
    // Every batch frees and allocates the same large tensors. By default they would go back to the kernel,
    // and be faulted in again page by page.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);   // NOLINT(concurrency-mt-unsafe): no learner runs yet
    mallopt(M_TRIM_THRESHOLD, 512 << 20);  // NOLINT(concurrency-mt-unsafe)
  }

  Gpus open_gpus() const override {
    // Loading it registers the CUDA operators. It lies beside libtorch_cpu.so, which is on our run path.
    if (dlopen("libtorch_cuda.so", RTLD_LAZY | RTLD_GLOBAL) == nullptr) {
      return {0, dlerror()};  // NOLINT(concurrency-mt-unsafe): glibc keeps the message for each thread
    }
    // TF32 keeps ten bits, and the model would not be the one that scoring runs in float32.
    at::globalContext().setAllowTF32CuDNN(false);
    at::globalContext().setDeterministicCuDNN(true);
    return {at::detail::getCUDAHooks().deviceCount()};
  }

  std::unique_ptr<Learner> window_learner(const Network& initial, const WindowTask& task,
                                          const Engine& engine) const override {
    return make_window_learner(initial, task, engine);
  }

  std::vector<float> logits(const Network& network, const Windows& windows,
                            const Engine& engine) const override {
    return window_logits(network, windows, engine);
  }
};

}  // namespace
}  // namespace metarnn

METARNN_MODULE_ENTRY const metarnn::Backend* metarnn_torch() {
  static const metarnn::TorchBackend backend;
  return &backend;
}
