find_package(CLI11 REQUIRED)

clprove_layer(cli EXCLUDE models
  PUBLIC clprove_driver clprove_report
  PRIVATE clprove_device CLI11::CLI11)

add_executable(clprove main.cpp)
target_link_libraries(clprove PRIVATE clprove_cli)
add_dependencies(clprove clprove_capture_layer)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/models/CMakeLists.txt)
  add_subdirectory(models)
endif()
