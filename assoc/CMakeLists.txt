find_package(Boost CONFIG REQUIRED)

metarnn_library(assoc SOURCES *.cpp PUBLIC metarnn_io PRIVATE metarnn_eval Eigen3::Eigen Boost::headers PkgConfig::HIGHWAY)
