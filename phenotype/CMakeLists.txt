metarnn_library(phenotype SOURCES *.cpp PUBLIC metarnn_train PRIVATE Eigen3::Eigen)
