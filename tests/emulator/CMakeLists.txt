find_package(Boost CONFIG REQUIRED COMPONENTS context)

set(gpu_check ${PROJECT_SOURCE_DIR}/bench/gpu_check)
metarnn_library(emulator
  SOURCES *.cpp ${gpu_check}/random_blocks.cpp
  PUBLIC metarnn_rates metarnn_test_support
  PRIVATE Boost::context)
target_compile_options(metarnn_emulator PRIVATE -Wno-unknown-pragmas)
set_source_files_properties(grid.cpp PROPERTIES COMPILE_OPTIONS -O3)

# What scripts/gpu-check runs on a GPU, here on the emulated grid.
add_executable(emulated_harness ${gpu_check}/harness.cpp)
target_link_libraries(emulated_harness PRIVATE metarnn_emulator)
set_target_properties(emulated_harness PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME GpuCheck.EveryKernelMatchesTheReferenceOnTheEmulatedGrid COMMAND emulated_harness check small)
add_test(NAME GpuCheck.ItsTimingsRunOnTheEmulatedGrid COMMAND emulated_harness time small)
