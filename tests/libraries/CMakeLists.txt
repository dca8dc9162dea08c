# Programs that call other people's OpenCL libraries, for `clprove run`.
find_package(OpenCL REQUIRED)
find_library(CLBLAST_LIBRARY clblast)
find_path(BOOST_COMPUTE_FOLDER boost/compute.hpp)
if(NOT CLBLAST_LIBRARY OR NOT BOOST_COMPUTE_FOLDER)
  add_test(NAME libraries COMMAND ${CMAKE_COMMAND} -E echo "needs libclblast-dev and libboost-dev")
  set_tests_properties(libraries PROPERTIES SKIP_REGULAR_EXPRESSION "needs")
  return()
endif()

add_executable(clblast_calls clblast.c)
target_link_libraries(clblast_calls PRIVATE host_support ${CLBLAST_LIBRARY})
add_executable(boost_compute_calls boost_compute.cpp)
target_include_directories(boost_compute_calls SYSTEM PRIVATE ${BOOST_COMPUTE_FOLDER})
target_compile_options(boost_compute_calls PRIVATE -O0)
target_link_libraries(boost_compute_calls PRIVATE OpenCL::OpenCL)
set_target_properties(clblast_calls boost_compute_calls PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/hosts)

function(expect_proved program routine size)
  add_test(NAME libraries/${routine}
    COMMAND clprove run ${ARGN} -- $<TARGET_FILE:${program}> ${routine} ${size})
  set_tests_properties(libraries/${routine} PROPERTIES TIMEOUT 1200)
endfunction()

expect_proved(clblast_calls dot 1000)
expect_proved(clblast_calls gemv 100)
expect_proved(boost_compute_calls sort 600)
expect_proved(boost_compute_calls copy_if 100 --trust-contents all)

add_custom_target(survey
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/survey $<TARGET_FILE:clprove> $<TARGET_FILE:clblast_calls>
          $<TARGET_FILE:boost_compute_calls>
  USES_TERMINAL)
