metarnn_library(eval
  SOURCES *.cpp
  PUBLIC metarnn_io
  PRIVATE nlohmann_json::nlohmann_json)
