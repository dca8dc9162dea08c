# A project of someone else's, which gets clprove from a prefix or from a git repository.
cmake_minimum_required(VERSION 3.25)
set(LANGUAGE CXX CACHE STRING "The only one that the project enables")
project(outside ${LANGUAGE})
enable_testing()

if(CLPROVE_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(clprove GIT_REPOSITORY ${CLPROVE_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(clprove)
else()
  find_package(clprove 0.1 REQUIRED)
endif()

clprove_add_verify(verify MODELS models/twice.cpp KERNELS kernels)
