metarnn_library(infer
  SOURCES *.cpp cpu/*.cpp annotation/*.cpp
  PUBLIC metarnn_io
  PRIVATE PkgConfig::HIGHWAY)
