metarnn_library(search
  SOURCES search/*.cpp
  PUBLIC metarnn_io
  PRIVATE Eigen3::Eigen)

metarnn_library(train
  SOURCES *.cpp
  PUBLIC metarnn_search metarnn_eval)

if(TARGET LibTorch::cpu)
  # LibTorch bundles its own version of fmt, so nothing in the module may use ours.
  metarnn_module(torch
    SOURCES torch/*.cpp
    PRIVATE LibTorch::cpu PkgConfig::HIGHWAY)
  # These only call into LibTorch, and its headers are slow to optimise.
  set_source_files_properties(torch/adam_learner.cpp torch/fused_gru.cpp torch/window_network.cpp torch/module.cpp
                              torch/wide_deep_network.cpp
                              PROPERTIES COMPILE_OPTIONS -Og)
endif()
