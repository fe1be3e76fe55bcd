metarnn_library(simulate SOURCES *.cpp PUBLIC metarnn_io)

# The feature file is built in, so that `simulate` works wherever the program is copied.
set(features ${PROJECT_SOURCE_DIR}/configs/features/dbnsfp4.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${features})
file(READ ${features} yaml)
file(CONFIGURE OUTPUT dbnsfp4.inc CONTENT "R\"yaml(@yaml@)yaml\"\n" @ONLY)
target_include_directories(metarnn_simulate PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
