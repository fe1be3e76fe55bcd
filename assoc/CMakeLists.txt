find_package(Boost REQUIRED)

metarnn_library(assoc SOURCES *.cpp PUBLIC metarnn_io PRIVATE metarnn_eval Eigen3::Eigen Boost::headers PkgConfig::HIGHWAY)
