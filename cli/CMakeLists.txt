file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
add_executable(metarnn ${sources})
target_link_libraries(metarnn PRIVATE
  metarnn_io
  metarnn_rates
  metarnn_assoc
  metarnn_infer
  metarnn_phenotype
  metarnn_simulate
  metarnn_train
  metarnn_eval
  CLI11::CLI11)
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O1)

get_property(modules GLOBAL PROPERTY METARNN_MODULES)
if(modules)
  add_dependencies(metarnn ${modules})
endif()

# Shipped configs are found relative to the program, in the build tree as in an installed copy.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/metarnn)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/share/metarnn/configs SYMBOLIC)
