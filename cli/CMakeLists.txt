file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
add_executable(metarnn ${sources})
target_link_libraries(metarnn PRIVATE
  metarnn_io
  metarnn_simulate
  metarnn_eval
  CLI11::CLI11)
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O1)

get_property(modules GLOBAL PROPERTY METARNN_MODULES)
if(modules)
  add_dependencies(metarnn ${modules})
endif()
