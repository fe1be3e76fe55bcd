# The host's side needs no toolkit. Only the module, which holds the compiled kernels, links CUDA's libraries.
metarnn_library(cuda SOURCES *.cpp PUBLIC metarnn_core)

if(METARNN_CUDA)
  include(${PROJECT_SOURCE_DIR}/cmake/Cuda.cmake)
endif()
if(TARGET metarnn_cuda_runtime)
  metarnn_module(cuda SOURCES runtime.cu PRIVATE metarnn_cuda_runtime)
endif()
