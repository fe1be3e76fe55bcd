# Enables CUDA where there is a toolkit, and defines metarnn_cuda_runtime: how to compile and link cuda/runtime.cu.
# CMAKE_CUDA_ARCHITECTURES (or CUDAARCHS in the environment) overrides the GPUs that are built for.

find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME ENV CUDAToolkit_ROOT PATHS /usr/local/cuda PATH_SUFFIXES bin)
if(CMAKE_CUDA_COMPILER)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version)
  string(REGEX MATCH "release ([0-9]+)" nvcc_version "${nvcc_version}")
endif()
if(NOT CMAKE_CUDA_COMPILER OR NOT CMAKE_MATCH_1 GREATER_EQUAL 12)
  message(STATUS "No nvcc of CUDA 12 or later: this build will score on the CPU only")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 80-real 89-real 90)  # the last with PTX, for later GPUs
endif()
if(METARNN_CCACHE)
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${METARNN_CCACHE})
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_EXTENSIONS OFF)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # which CMake learnt only in 3.25.2

# A kernel that spills registers or uses local memory is warned about, like any other fault.
set(flags --expt-relaxed-constexpr -lineinfo -Xptxas=--warn-on-spills,--warn-on-local-memory-usage)
if(METARNN_WERROR)
  list(APPEND flags -Werror=all-warnings)
endif()
add_library(metarnn_cuda_runtime INTERFACE)
target_compile_options(metarnn_cuda_runtime INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
target_link_libraries(metarnn_cuda_runtime INTERFACE CUDA::cudart_static CUDA::cublas)
