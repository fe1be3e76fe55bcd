metarnn_library(infer
  SOURCES *.cpp cpu/*.cpp annotation/*.cpp
  PUBLIC metarnn_io metarnn_cuda
  PRIVATE PkgConfig::HIGHWAY)
