metarnn_library(rates
  SOURCES *.cpp
  PUBLIC metarnn_infer
  PRIVATE metarnn_simulate PkgConfig::HIGHWAY nlohmann_json::nlohmann_json)
set_source_files_properties(report.cpp PROPERTIES COMPILE_OPTIONS -O0)
