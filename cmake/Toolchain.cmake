# Compiler settings, and the function that declares each folder's library.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/metarnn)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_program(METARNN_CCACHE ccache)
if(METARNN_CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${METARNN_CCACHE})
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
                    "$<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports overlapping copies in every `"text" + std::string` (its bug 105329).
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()
if(METARNN_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()
if(METARNN_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=address,undefined;-fno-sanitize-recover=all>")
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
add_link_options(LINKER:--as-needed)

# metarnn_library(NAME SOURCES glob... [PUBLIC target...] [PRIVATE target...]) makes metarnn_NAME.
function(metarnn_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${ARG_SOURCES})
  add_library(metarnn_${name} STATIC ${sources})
  target_include_directories(metarnn_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(metarnn_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# metarnn_module(NAME SOURCES glob... [PRIVATE target...]) makes metarnn_NAME_module, which the program loads
# on demand as NAME (see core/io/module.h). Our static libraries stay private to it.
function(metarnn_module name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${ARG_SOURCES})
  add_library(metarnn_${name}_module MODULE ${sources})
  target_include_directories(metarnn_${name}_module PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(metarnn_${name}_module PRIVATE ${ARG_PRIVATE})
  target_link_options(metarnn_${name}_module PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
  set_target_properties(metarnn_${name}_module PROPERTIES PREFIX "" OUTPUT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY METARNN_MODULES metarnn_${name}_module)
endfunction()
