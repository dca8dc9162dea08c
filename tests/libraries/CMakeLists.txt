# Programs that call other people's OpenCL libraries, for `clprove run`.
find_package(OpenCL REQUIRED)
find_library(CLBLAST_LIBRARY clblast)
find_path(BOOST_COMPUTE_FOLDER boost/compute.hpp)
if(NOT CLBLAST_LIBRARY OR NOT BOOST_COMPUTE_FOLDER)
  add_test(NAME libraries COMMAND ${CMAKE_COMMAND} -E echo "needs libclblast-dev and libboost-dev")
  set_tests_properties(libraries PROPERTIES SKIP_REGULAR_EXPRESSION "needs")
  return()
endif()
set(hosts_dir ${PROJECT_BINARY_DIR}/tests/hosts)

# library_program(NAME SOURCE FOLDER [LIBRARY...])
function(library_program name source folder)
  add_executable(${name} ${source})
  target_include_directories(${name} SYSTEM PRIVATE ${folder})
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${hosts_dir})
endfunction()

library_program(clblast_calls clblast.c "" host_support ${CLBLAST_LIBRARY})
library_program(boost_compute_calls boost_compute.cpp ${BOOST_COMPUTE_FOLDER} OpenCL::OpenCL)

function(expect_proved program routine size)
  add_test(NAME libraries/${routine}
    COMMAND clprove run ${ARGN} -- $<TARGET_FILE:${program}> ${routine} ${size})
  set_tests_properties(libraries/${routine} PROPERTIES TIMEOUT 1200)
endfunction()

expect_proved(clblast_calls dot 1000)
expect_proved(clblast_calls gemv 100)
expect_proved(boost_compute_calls sort 600)
expect_proved(boost_compute_calls copy_if 100 --trust-contents all)

# Only the survey needs these.
find_library(CLFFT_LIBRARY clFFT)
find_path(VIENNACL_FOLDER viennacl/vector.hpp)
if(NOT CLFFT_LIBRARY OR NOT VIENNACL_FOLDER)
  add_custom_target(survey
    COMMAND ${CMAKE_COMMAND} -E echo "needs libclfft-dev, libviennacl-dev and python3-opencv"
    COMMAND ${CMAKE_COMMAND} -E false)
  return()
endif()
library_program(clfft_calls clfft.c "" host_support ${CLFFT_LIBRARY})
library_program(viennacl_calls viennacl.cpp ${VIENNACL_FOLDER} OpenCL::OpenCL)
set_target_properties(clfft_calls viennacl_calls PROPERTIES EXCLUDE_FROM_ALL ON)
add_custom_target(survey
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/survey $<TARGET_FILE:clprove> ${hosts_dir}
  DEPENDS clblast_calls boost_compute_calls clfft_calls viennacl_calls
  USES_TERMINAL)
