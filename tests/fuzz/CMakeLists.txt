# Only the fuzz preset links these. Elsewhere they are declared but not built, so that the linters see them.
foreach(name text vcf binary)
  if(METARNN_FUZZ)
    add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name}_fuzzer OBJECT EXCLUDE_FROM_ALL ${name}_fuzzer.cpp)
  endif()
  target_link_libraries(${name}_fuzzer PRIVATE metarnn_io)
endforeach()

if(METARNN_FUZZ)
  # htslib's header marks its unaligned loads as such only in a way that GCC keeps; this makes it use bytes.
  set(readers annotated_vcf bcf_encoding bgzf genotypes_htslib vcf_binary)
  list(TRANSFORM readers REPLACE ".+" ${PROJECT_SOURCE_DIR}/core/io/\\0.cpp)
  set_source_files_properties(${readers} TARGET_DIRECTORY metarnn_io
    PROPERTIES COMPILE_DEFINITIONS HTS_ALLOW_UNALIGNED=0)
endif()
