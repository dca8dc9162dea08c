cmake_minimum_required(VERSION 3.25)
project(clprove VERSION 0.1.0 LANGUAGES C CXX)

option(CLPROVE_WERROR "Treat compiler warnings as errors" OFF)
set(CLPROVE_UNITY layer CACHE STRING "What is one translation unit: layer, folder, or OFF for a file")
option(CLPROVE_TESTS "Build the tests" ON)

include(harness/cmake/Layers.cmake)
include(harness/cmake/AddVerify.cmake)
add_subdirectory(harness)
add_executable(clprove::clprove ALIAS clprove)
add_executable(clprove::runner ALIAS clprove-runner)

# A project that fetches this one has its own models, its own verify target and its own package.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

enable_testing()
add_subdirectory(models)
include(harness/cmake/Packaging.cmake)
if(CLPROVE_TESTS)
  add_subdirectory(tests)
endif()
