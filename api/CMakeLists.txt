# The installed library, metarnn::metarnn. Only the names in its header are exported.
add_library(metarnn_api SHARED metarnn.cpp)
target_include_directories(metarnn_api INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:include>)
target_compile_features(metarnn_api INTERFACE cxx_std_17)
target_link_libraries(metarnn_api PRIVATE metarnn_infer)
target_link_options(metarnn_api PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
set_target_properties(metarnn_api PROPERTIES
  OUTPUT_NAME metarnn EXPORT_NAME metarnn VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(METARNN_TESTS)
  # The tests build the example against an installed copy; this gives the linter its flags.
  add_executable(lookup_example EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/lookup/lookup.cpp)
  target_link_libraries(lookup_example PRIVATE metarnn_api)
endif()
