find_package(OpenCL REQUIRED)

clprove_layer(capture EXCLUDE layer PUBLIC clprove_device)

# The loader hands the layer its functions, so it links no OpenCL library. It exports nothing but
# its two entry points, since it shares a process with somebody else's code.
file(GLOB layer_sources CONFIGURE_DEPENDS layer/*.cpp)
add_library(clprove_capture_layer MODULE ${layer_sources})
clprove_unity(clprove_capture_layer)
target_include_directories(clprove_capture_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(clprove_capture_layer PRIVATE clprove_capture)
target_link_options(clprove_capture_layer PRIVATE
  LINKER:--exclude-libs,ALL LINKER:--as-needed LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(clprove_capture clprove_device clprove_plan PROPERTIES
  POSITION_INDEPENDENT_CODE ON)

# The build tree has the layer where an installation has it, as seen from the programs.
set_target_properties(clprove_capture_layer PROPERTIES
  OUTPUT_NAME capture
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/clprove
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
