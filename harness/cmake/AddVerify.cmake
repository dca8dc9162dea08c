# clprove_add_verify(<target> MODELS <file or folder>... KERNELS <folder or file>...
#                    [PROGRAM <name>] [REPORT_DIR <folder>] [ARGS <flag>...]
#                    [LIBRARIES <library>...] [NO_TESTS] [OPTIONAL_CUDA_DEVICE])
#
# Builds the models into a program, by default <target>-models, and adds <target>, which runs it.
# Kernels are read when it runs, so editing one needs no rebuild. Each model becomes the CTest test
# <target>.<model>. The models' code is the object library <program>-objects. With
# OPTIONAL_CUDA_DEVICE, a machine with no CUDA device only proves the CUDA kernels, and says so.
macro(clprove_add_verify)
  # Models are C++ in a C project too. A function could not enable that for its caller.
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    enable_language(CXX)
  endif()
  _clprove_add_verify(${ARGV})
endmacro()

function(_clprove_add_verify)
  cmake_parse_arguments(PARSE_ARGV 0 arg "NO_TESTS;OPTIONAL_CUDA_DEVICE" "TARGET;PROGRAM;REPORT_DIR"
    "MODELS;KERNELS;ARGS;LIBRARIES")
  set(target ${arg_TARGET} ${arg_UNPARSED_ARGUMENTS})
  list(LENGTH target targets)
  if(NOT targets EQUAL 1 OR NOT arg_MODELS OR NOT arg_KERNELS)
    message(FATAL_ERROR "usage: clprove_add_verify(<target> MODELS <file>... KERNELS <folder>...)")
  endif()
  set(program ${target}-models)
  if(arg_PROGRAM)
    set(program ${arg_PROGRAM})
  endif()
  set(reports ${CMAKE_BINARY_DIR}/reports)
  if(arg_REPORT_DIR)
    get_filename_component(reports "${arg_REPORT_DIR}" ABSOLUTE BASE_DIR ${CMAKE_CURRENT_BINARY_DIR})
  endif()

  _clprove_model_sources(sources ${arg_MODELS})
  add_library(${program}-objects OBJECT ${sources})
  target_link_libraries(${program}-objects PUBLIC clprove::api ${arg_LIBRARIES})

  _clprove_write_main(main ${program} ${arg_OPTIONAL_CUDA_DEVICE} ${arg_KERNELS})
  add_executable(${program} ${main})
  target_link_libraries(${program} PRIVATE ${program}-objects clprove::models_main)
  add_dependencies(${program} clprove::runner)

  # From the top folder, so that reports name files as the repository does.
  add_custom_target(${target}
    COMMAND ${program} --report-dir ${reports} ${arg_ARGS}
    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
    USES_TERMINAL VERBATIM)

  if(NOT arg_NO_TESTS)
    _clprove_register_tests(${target} ${program} ${arg_ARGS})
  endif()
endfunction()

function(_clprove_model_sources out)
  set(sources)
  foreach(path IN LISTS ARGN)
    get_filename_component(path "${path}" ABSOLUTE)
    if(IS_DIRECTORY "${path}")
      file(GLOB_RECURSE found CONFIGURE_DEPENDS "${path}/*.cpp")
      if(NOT found)
        message(FATAL_ERROR "clprove_add_verify: there is no .cpp file in MODELS ${path}")
      endif()
      list(APPEND sources ${found})
    else()
      list(APPEND sources "${path}")
    endif()
  endforeach()
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

function(_clprove_write_main out program isCudaOptional)
  string(TOLOWER ${isCudaOptional} isCudaOptional)
  set(folders)
  foreach(path IN LISTS ARGN)
    get_filename_component(path "${path}" ABSOLUTE)
    if(NOT EXISTS "${path}")
      message(FATAL_ERROR "clprove_add_verify: KERNELS ${path} does not exist")
    elseif(NOT IS_DIRECTORY "${path}")
      get_filename_component(path "${path}" DIRECTORY)
    endif()
    list(APPEND folders "R\"path(${path})path\"")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  list(JOIN folders ", " folders)
  set(main ${CMAKE_CURRENT_BINARY_DIR}/${program}-main-$<CONFIG>.cpp)
  file(GENERATE OUTPUT ${main} CONTENT "#include <clprove/main.hpp>

int main(int argc, char** argv) {
  clprove::ModelsProgram program;
  program.name = \"${program}\";
  for (const char* folder : {${folders}}) program.kernelFolders.emplace_back(folder);
  program.runner = R\"path($<TARGET_FILE:clprove::runner>)path\";
  program.isCudaOptional = ${isCudaOptional};
  return clprove::runModels(program, argc, argv);
}
")
  set(${out} ${main} PARENT_SCOPE)
endfunction()

# Only the built program knows its models, so CTest asks it each time it starts.
function(_clprove_register_tests target program)
  set(flags)
  foreach(flag IN LISTS ARGN)
    string(APPEND flags " [==[${flag}]==]")
  endforeach()
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${program}-tests)
  file(GENERATE OUTPUT ${stem}-$<CONFIG>.cmake CONTENT "
set(program [==[$<TARGET_FILE:${program}>]==])
macro(add_model_test name)
  add_test(${target}.\${name} \${program} \${ARGN}${flags})
  set_tests_properties(${target}.\${name} PROPERTIES
    LABELS models WORKING_DIRECTORY [==[${CMAKE_SOURCE_DIR}]==])
endmacro()
execute_process(COMMAND \${program} --list OUTPUT_VARIABLE models ERROR_QUIET)
execute_process(COMMAND \${program} --list --faulty OUTPUT_VARIABLE faulty ERROR_QUIET)
string(REGEX MATCHALL \"[^\\n]+\" models \"\${models}\")
foreach(model IN LISTS models)
  add_model_test(\${model} \${model})
endforeach()
if(NOT faulty STREQUAL \"\")
  add_model_test(faulty --faulty)
elseif(models STREQUAL \"\")
  add_model_test(all)  # It fails, and says why there are no models.
endif()
")
  get_property(multiConfig GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(config "${CMAKE_BUILD_TYPE}")
  if(multiConfig)
    set(config "\${CTEST_CONFIGURATION_TYPE}")
  endif()
  file(WRITE ${stem}.cmake "include(\"${stem}-${config}.cmake\")\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${stem}.cmake)
endfunction()
