clprove_test(package clprove_support)
target_compile_definitions(test_package PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
add_dependencies(test_package clprove clprove-models)

# The outside project is compiled as this one is, so it can link the libraries and share the cache.
set(settings "")
foreach(name CMAKE_BUILD_TYPE CMAKE_CXX_COMPILER CMAKE_CXX_FLAGS CMAKE_CXX_FLAGS_RELEASE
             CMAKE_EXE_LINKER_FLAGS CLPROVE_WERROR CLPROVE_COLD_FLAGS CLPROVE_UNITY LLVM_DIR)
  string(APPEND settings "set(${name} [==[${${name}}]==] CACHE STRING \"\")\n")
endforeach()
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES ccache)
  string(APPEND settings "set(CMAKE_CXX_COMPILER_LAUNCHER ccache CACHE STRING \"\")\n")
endif()
file(CONFIGURE OUTPUT settings.cmake CONTENT "${settings}" @ONLY)

# Never built; it puts the outside project's model into the compilation database, for clang-tidy.
add_library(package_model OBJECT EXCLUDE_FROM_ALL project/models/twice.cpp)
target_link_libraries(package_model PRIVATE clprove_model)
