# The kernels and their harness alone, for scripts/gpu-check. It needs nvcc and nothing else.
cmake_minimum_required(VERSION 3.22)
project(metarnn_gpu_check LANGUAGES CXX)

set(root ${PROJECT_SOURCE_DIR}/../..)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_BUILD_TYPE Release)
include(${root}/cmake/Cuda.cmake)
if(NOT TARGET metarnn_cuda_runtime)
  message(FATAL_ERROR "scripts/gpu-check needs nvcc of CUDA 12 or later on the PATH")
endif()
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp ${root}/cuda/*.cpp)
add_executable(harness
  ${root}/cuda/runtime.cu
  ${sources}
  ${root}/bench/rates/gpu_rates.cpp
  ${root}/bench/rates/timing.cpp
  ${root}/bench/rates/workload.cpp
  ${root}/core/features/column.cpp
  ${root}/core/features/preprocessing.cpp
  ${root}/core/model/network.cpp
  ${root}/core/model/window_check.cpp
  ${root}/tests/support/reference.cpp)
target_include_directories(harness PRIVATE ${root})
target_compile_options(harness PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--resource-usage>)
target_link_libraries(harness PRIVATE metarnn_cuda_runtime Threads::Threads)
