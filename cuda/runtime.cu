// The Gpu interface on the CUDA runtime and cuBLAS. This is the only file that nvcc compiles.
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <stdexcept>
#include <utility>

#include "core/io/module.h"
#include "cuda/gpu.h"
#include "cuda/kernels/kernels.h"

namespace metarnn::gpu {

template <typename K>
__global__ void __launch_bounds__(K::kThreads, K::kBlocksPerProcessor)
    run_kernel(const __grid_constant__ typename K::Arguments arguments) {
  extern __shared__ uint4 shared[];
  K::run(arguments, *reinterpret_cast<typename K::Shared*>(shared));
}

namespace {

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(std::string("CUDA failed to ") + action + ": " + cudaGetErrorString(status));
}

void check(cublasStatus_t status, const char* action) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuBLAS failed to ") + action + ": " + cublasGetStatusString(status));
}

// CUDA's current GPU belongs to the thread, and any thread may call us next.
void select(int index) {
  check(cudaSetDevice(index), "select the GPU");
}

struct CompiledKernel {
  const void* function;
  size_t shared_bytes;
};

CompiledKernel compiled(Kernel kernel) {
  CompiledKernel result{};
  visit_kernel(kernel, [&](auto type) {
    using K = typename decltype(type)::type;
    result = {reinterpret_cast<const void*>(&run_kernel<K>), sizeof(typename K::Shared)};
  });
  return result;
}

// Releasing cannot throw. A fault on the GPU fails every later call, so wait() has reported it by then.
class CudaStream final : public Stream {
 public:
  explicit CudaStream(int index) : index_(index) {
    select(index_);
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "create a stream");
  }

  ~CudaStream() override {
    cudaSetDevice(index_);
    cudaStreamSynchronize(stream_);
    if (blas_ != nullptr) cublasDestroy(blas_);
    cudaStreamDestroy(stream_);
  }

  void copy(void* to, const void* from, size_t bytes) override {
    select(index_);
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "start a copy");
  }

  void launch(const Launch& launch, std::span<const std::byte> arguments) override {
    select(index_);
    const CompiledKernel kernel = compiled(launch.kernel);
    void* parameter = const_cast<std::byte*>(arguments.data());
    check(cudaLaunchKernel(kernel.function, dim3(launch.blocks), dim3(launch.threads), &parameter,
                           kernel.shared_bytes + launch.extra_shared_bytes, stream_),
          "launch a kernel");
  }

  // cuBLAS is column-major, so it is asked for the transposed result. Its default mode never uses TF32.
  void multiply(const Product& product) override {
    select(index_);
    if (blas_ == nullptr) {
      check(cublasCreate(&blas_), "start");
      check(cublasSetStream(blas_, stream_), "take a stream");
    }
    const cudaDataType type = product.is_float16 ? CUDA_R_16F : CUDA_R_32F;
    const int inputs = static_cast<int>(product.inputs);
    const int outputs = static_cast<int>(product.outputs);
    const float one = 1;
    const float kept = product.accumulates ? 1 : 0;
    check(cublasGemmEx(blas_, CUBLAS_OP_T, CUBLAS_OP_N, outputs, static_cast<int>(product.rows), inputs, &one,
                       product.weights, type, inputs, product.values, type, inputs, &kept, product.result,
                       CUDA_R_32F, outputs, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
          "multiply");
  }

  void wait() override {
    select(index_);
    check(cudaStreamSynchronize(stream_), "finish its work");
  }

 private:
  int index_;
  cudaStream_t stream_ = nullptr;
  cublasHandle_t blas_ = nullptr;
};

class CudaGpu final : public Gpu {
 public:
  explicit CudaGpu(int index) : index_(index) {
    check(cudaGetDeviceProperties(&properties_, index), "describe the GPU");
    if (properties_.major < 8) {
      throw std::runtime_error(std::string(properties_.name) +
                               " is too old; the kernels need sm_80 or later");
    }
    select(index_);
    for (int kernel = 0; kernel <= static_cast<int>(kLastKernel); ++kernel) {
      check(cudaFuncSetAttribute(compiled(static_cast<Kernel>(kernel)).function,
                                 cudaFuncAttributeMaxDynamicSharedMemorySize, kMostSharedBytes),
            "load the kernels");
    }
  }

  std::string description() const override {
    using std::to_string;
    return "cuda:" + to_string(index_) + ", " + properties_.name + ", sm_" + to_string(properties_.major) +
           to_string(properties_.minor) + ", " + to_string(properties_.multiProcessorCount) +
           " multiprocessors, " + to_string(properties_.totalGlobalMem / 1'000'000'000) + " GB";
  }

  std::shared_ptr<void> allocate(Memory memory, size_t bytes) const override {
    select(index_);
    void* address = nullptr;
    if (memory == Memory::pinned) {
      check(cudaMallocHost(&address, bytes), "pin host memory");
    } else {
      check(cudaMalloc(&address, bytes), "allocate GPU memory (is another program using the GPU?)");
    }
    return {address, [memory, index = index_](void* freed) {
              cudaSetDevice(index);
              memory == Memory::pinned ? cudaFreeHost(freed) : cudaFree(freed);
            }};
  }

  std::unique_ptr<Stream> open_stream() const override { return std::make_unique<CudaStream>(index_); }

 private:
  int index_;
  cudaDeviceProp properties_{};
};

}  // namespace
}  // namespace metarnn::gpu

METARNN_MODULE_ENTRY int metarnn_count_gpus() {
  int count = 0;
  metarnn::gpu::check(cudaGetDeviceCount(&count), "find a GPU");
  return count;
}

METARNN_MODULE_ENTRY metarnn::gpu::Gpu* metarnn_open_gpu(int index) {
  return new metarnn::gpu::CudaGpu(index);
}
