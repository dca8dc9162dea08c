include(CMakePackageConfigHelpers)

find_package(LLVM CONFIG REQUIRED)  # For its version; the front end has chosen it.

# The programs find each other and their data by relative paths, so these folders are the same on
# every platform.
set(libraryFolder lib/clprove)
set(packageFolder lib/cmake/clprove)

# The layers that a models program links, directly or not.
set(layers clprove_models_main)
set(pending ${layers})
while(pending)
  list(POP_FRONT pending layer)
  get_target_property(links ${layer} INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "clprove_[a-z_]+" links "${links}")
  list(REMOVE_ITEM links ${layers})
  list(APPEND layers ${links})
  list(APPEND pending ${links})
endwhile()
list(REMOVE_DUPLICATES layers)
foreach(layer IN LISTS layers)
  string(REPLACE clprove_ "" name ${layer})
  set_target_properties(${layer} PROPERTIES EXPORT_NAME ${name})
endforeach()
set_target_properties(clprove-runner PROPERTIES EXPORT_NAME runner)

install(TARGETS ${layers} EXPORT clproveTargets
  ARCHIVE DESTINATION ${libraryFolder}
  INCLUDES DESTINATION include)
install(TARGETS clprove clprove-runner EXPORT clproveTargets DESTINATION bin)
install(TARGETS clprove_capture_layer DESTINATION ${libraryFolder})
install(DIRECTORY harness/frontend/cuda/include/ DESTINATION ${libraryFolder}/cuda)
install(DIRECTORY harness/model/include/ harness/cli/models/include/ DESTINATION include)

install(TARGETS clprove-models DESTINATION bin)
install(DIRECTORY kernels models DESTINATION share/clprove-models
  PATTERN CMakeLists.txt EXCLUDE)
install(FILES harness/cli/completion/clprove.bash DESTINATION share/bash-completion/completions
  RENAME clprove)
install(DIRECTORY docs DESTINATION share/doc/clprove)
install(FILES README.md DESTINATION share/doc/clprove OPTIONAL)

install(EXPORT clproveTargets NAMESPACE clprove:: DESTINATION ${packageFolder})
configure_file(harness/cmake/clproveConfig.cmake.in clproveConfig.cmake @ONLY)
write_basic_package_version_file(clproveConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES harness/cmake/AddVerify.cmake ${PROJECT_BINARY_DIR}/clproveConfig.cmake
  ${PROJECT_BINARY_DIR}/clproveConfigVersion.cmake DESTINATION ${packageFolder})

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "clprove maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Proves OpenCL kernels for all inputs and all schedules")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}")
# A device, and what a project needs to link its own models.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd" cmake g++ libabsl-dev
  libcli11-dev libfmt-dev libgmp-dev libmpfr-dev libz3-dev llvm-${LLVM_VERSION_MAJOR}-dev nlohmann-json3-dev
  zlib1g-dev)
include(CPack)
