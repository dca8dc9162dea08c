find_package(doctest REQUIRED)

add_library(clprove_test_main STATIC main.cpp)
target_link_libraries(clprove_test_main PUBLIC doctest::doctest)
target_include_directories(clprove_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(clprove_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# clprove_test(NAME libs...)
# Makes the doctest program test_NAME of the sources in the current folder. It finds the checkout
# and the built programs through CLPROVE_SOURCE_DIR and CLPROVE_BIN_DIR in its environment.
function(clprove_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  clprove_unity(test_${name})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_options(test_${name} PRIVATE -O0)
  target_link_libraries(test_${name} PRIVATE clprove_test_main ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT
    "CLPROVE_SOURCE_DIR=${PROJECT_SOURCE_DIR};CLPROVE_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
