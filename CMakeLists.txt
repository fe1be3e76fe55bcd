cmake_minimum_required(VERSION 3.22)
project(metarnn VERSION 0.1.0 LANGUAGES C CXX)

option(METARNN_TESTS "Build the test suite" ON)
option(METARNN_BENCHMARKS "Build the benchmarks" ON)
option(METARNN_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(METARNN_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/LibTorch.cmake)

add_subdirectory(core)
add_subdirectory(infer)
add_subdirectory(eval)
add_subdirectory(simulate)
add_subdirectory(assoc)
add_subdirectory(train)
add_subdirectory(cli)

if(METARNN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
