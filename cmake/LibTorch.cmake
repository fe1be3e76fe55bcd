# Defines LibTorch::cpu where a LibTorch is found. Its own find_package aborts without a CUDA toolkit, so the
# CPU libraries are linked directly, and the trainer loads the CUDA ones when it is asked for a GPU.

option(METARNN_TORCH "Build the trainer, where a LibTorch is found" ON)
set(METARNN_LIBTORCH "" CACHE PATH "An unpacked LibTorch, or the torch folder of a PyTorch wheel")
if(NOT METARNN_TORCH)
  return()
endif()

if(METARNN_LIBTORCH)
  set(libtorch ${METARNN_LIBTORCH})
else()
  set(libtorch "$ENV{METARNN_LIBTORCH}")
endif()
if(libtorch)
  if(NOT EXISTS ${libtorch}/lib/libtorch_cpu.so)
    message(FATAL_ERROR "METARNN_LIBTORCH is ${libtorch}, which has no lib/libtorch_cpu.so")
  endif()
  set(METARNN_LIBTORCH ${libtorch} CACHE PATH "" FORCE)
else()
  execute_process(
    COMMAND bash -c "source \"$0\" && printf %s \"$METARNN_CACHE/libtorch-$TORCH_VERSION/torch\""
            ${PROJECT_SOURCE_DIR}/scripts/environment
    OUTPUT_VARIABLE libtorch)
  if(NOT EXISTS ${libtorch}/lib/libtorch_cpu.so)
    message(STATUS "No LibTorch, so this build cannot train. Run scripts/setup, or set METARNN_LIBTORCH")
    return()
  endif()
endif()

message(STATUS "LibTorch: ${libtorch}")
add_library(LibTorch::cpu INTERFACE IMPORTED)
target_include_directories(LibTorch::cpu INTERFACE ${libtorch}/include ${libtorch}/include/torch/csrc/api/include)
target_link_libraries(LibTorch::cpu INTERFACE ${libtorch}/lib/libtorch_cpu.so ${libtorch}/lib/libc10.so)
target_compile_definitions(LibTorch::cpu INTERFACE AT_PER_OPERATOR_HEADERS)
