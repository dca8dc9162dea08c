clprove_layer(support ALONE version.cpp PUBLIC fmt::fmt)
# The capture layer is a shared library.
set_target_properties(clprove_support PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS CLPROVE_VERSION="${PROJECT_VERSION}")
