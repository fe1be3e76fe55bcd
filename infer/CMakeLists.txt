metarnn_library(infer
  SOURCES *.cpp cpu/*.cpp
  PUBLIC metarnn_io
  PRIVATE PkgConfig::HIGHWAY)
