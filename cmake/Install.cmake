# Installation and packages. The `scoring` component works alone, and needs neither LibTorch nor CUDA.
# The program finds its modules and configs relative to itself, so these folder names are fixed.

include(CMakePackageConfigHelpers)
option(METARNN_BUNDLE_LIBTORCH "Install a copy of LibTorch's CPU libraries. To train on a GPU, turn this off" ON)

install(TARGETS metarnn RUNTIME DESTINATION bin COMPONENT scoring)
install(DIRECTORY configs workflow DESTINATION share/metarnn COMPONENT scoring PATTERN .snakemake EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE NOTICE DESTINATION share/doc/metarnn COMPONENT scoring)
install(DIRECTORY docs DESTINATION share/doc/metarnn COMPONENT scoring)
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:metarnn>\" completion bash
                              OUTPUT_FILE \"${PROJECT_BINARY_DIR}/completion.bash\" COMMAND_ERROR_IS_FATAL ANY)"
        COMPONENT scoring)
install(FILES ${PROJECT_BINARY_DIR}/completion.bash RENAME metarnn
        DESTINATION share/bash-completion/completions COMPONENT scoring)

install(TARGETS metarnn_api EXPORT metarnn LIBRARY DESTINATION lib COMPONENT scoring)
install(DIRECTORY api/metarnn DESTINATION include COMPONENT scoring)
install(EXPORT metarnn NAMESPACE metarnn:: FILE metarnnConfig.cmake DESTINATION lib/cmake/metarnn COMPONENT scoring)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/metarnnConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/metarnnConfigVersion.cmake DESTINATION lib/cmake/metarnn COMPONENT scoring)

if(TARGET metarnn_torch_module AND METARNN_BUNDLE_LIBTORCH)
  set_target_properties(metarnn_torch_module PROPERTIES INSTALL_RPATH $ORIGIN/libtorch)
  install(TARGETS metarnn_torch_module RUNTIME_DEPENDENCY_SET libtorch LIBRARY DESTINATION lib/metarnn COMPONENT training)
  install(RUNTIME_DEPENDENCY_SET libtorch POST_EXCLUDE_REGEXES "^(/usr)?/lib(64)?/(.*-linux-gnu/)?[^/]*$"
          LIBRARY DESTINATION lib/metarnn/libtorch COMPONENT training)
  file(GLOB libtorch_licences ${libtorch}/../torch-*.dist-info/licenses/* ${libtorch}/../nvidia_cuda_runtime-*/licenses/*)
  install(FILES ${libtorch_licences} DESTINATION share/doc/metarnn/libtorch COMPONENT training)
elseif(TARGET metarnn_torch_module)
  set_target_properties(metarnn_torch_module PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS metarnn_torch_module LIBRARY DESTINATION lib/metarnn COMPONENT training)
endif()
if(TARGET metarnn_cuda_module)
  set_target_properties(metarnn_cuda_module PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS metarnn_cuda_module LIBRARY DESTINATION lib/metarnn COMPONENT cuda)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "metarnn maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Pathogenicity scores for missense variants and in-frame indels")
set(CPACK_PACKAGE_DESCRIPTION "Trains the MetaRNN method, scores a genome with it, and annotates VCFs.")
set(CPACK_PACKAGE_FILE_NAME metarnn-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
