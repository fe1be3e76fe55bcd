find_package(GTest REQUIRED)
include(GoogleTest)

metarnn_library(test_support SOURCES support/*.cpp PUBLIC metarnn_io metarnn_simulate GTest::gmock GTest::gtest)
target_compile_definitions(metarnn_test_support PRIVATE
  METARNN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" METARNN_PROGRAM="$<TARGET_FILE:metarnn>")

# metarnn_tests(FOLDER library...) makes one test program of the .cpp files under tests/FOLDER.
function(metarnn_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE metarnn_test_support GTest::gtest_main ${ARGN})
  target_compile_options(${folder}_tests PRIVATE -O0)  # assertions take three times as long to optimise
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(${folder}_tests metarnn)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

add_subdirectory(emulator)
add_subdirectory(fuzz)

metarnn_tests(assoc metarnn_assoc PkgConfig::HIGHWAY)
metarnn_tests(cli metarnn_eval metarnn_assoc nlohmann_json::nlohmann_json PkgConfig::HDF5)
metarnn_tests(core)
metarnn_tests(cuda metarnn_emulator)
metarnn_tests(simulate)
metarnn_tests(eval metarnn_eval)
metarnn_tests(infer metarnn_emulator metarnn_infer PkgConfig::HIGHWAY)
metarnn_tests(train metarnn_train)
metarnn_tests(phenotype metarnn_phenotype)

if(TARGET metarnn_torch_module AND NOT METARNN_SANITIZE)
  add_test(NAME Installed.RunsTheFlowAndBuildsTheExample
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/installed_copy.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  add_test(NAME Workflow.GivesTheSameTableAfterAKilledJob
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/workflow.sh ${PROJECT_SOURCE_DIR} $<TARGET_FILE:metarnn>)
  set_tests_properties(Workflow.GivesTheSameTableAfterAKilledJob PROPERTIES SKIP_RETURN_CODE 77)
endif()
