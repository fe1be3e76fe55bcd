find_package(benchmark REQUIRED)

add_executable(kernel_benchmark kernel_benchmark.cpp)
target_link_libraries(kernel_benchmark PRIVATE metarnn_infer benchmark::benchmark)
set_target_properties(kernel_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
