cmake_minimum_required(VERSION 3.25)
project(clprove VERSION 0.1.0 LANGUAGES C CXX)

option(CLPROVE_WERROR "Treat compiler warnings as errors" OFF)
option(CLPROVE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(harness/cmake/Layers.cmake)
add_subdirectory(harness)
add_subdirectory(models)

if(CLPROVE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
