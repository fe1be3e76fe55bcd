metarnn_library(eval
  SOURCES *.cpp
  PUBLIC metarnn_core
  PRIVATE TBB::tbb nlohmann_json::nlohmann_json)
