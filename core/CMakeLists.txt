metarnn_library(core
  SOURCES *.cpp cohort/*.cpp genome/*.cpp features/*.cpp labels/*.cpp model/*.cpp
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE FastFloat::fast_float)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS METARNN_VERSION="${PROJECT_VERSION}")

metarnn_library(io
  SOURCES io/*.cpp dataset/*.cpp
  PUBLIC metarnn_core PkgConfig::HTSLIB TBB::tbb
  PRIVATE FastFloat::fast_float PkgConfig::HDF5 PkgConfig::ISAL PkgConfig::DEFLATE PkgConfig::HIGHWAY PkgConfig::YAML ${CMAKE_DL_LIBS})
# So that rounding a value to its code is one instruction, not a call.
set_source_files_properties(features/column.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno)
# At -O2, GCC leaves their loops over features scalar.
set_source_files_properties(features/dataset.cpp features/preprocessing.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
