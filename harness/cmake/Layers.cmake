# In dependency order: a layer may use only those before it.
set(CLPROVE_LAYERS
  support term solver ir frontend plan explore prove device capture report driver model cli)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Contraction is off because concrete evaluation must round after each operation.
# GCC 12 reports -Wrestrict inside std::string for correct code.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wno-restrict)
endif()
if(CLPROVE_WERROR)
  add_compile_options(-Werror)
endif()

# clprove_layer(NAME [EXCLUDE folder] [PUBLIC libs...] [PRIVATE libs...])
# Makes the library clprove_NAME of the sources in the current folder and below, except the
# *main.cpp files of programs and the excluded folder.
function(clprove_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  if(arg_EXCLUDE)
    file(GLOB_RECURSE excluded CONFIGURE_DEPENDS ${arg_EXCLUDE}/*)
    list(REMOVE_ITEM sources ${excluded})
  endif()
  add_library(clprove_${name} STATIC ${sources})
  set_target_properties(clprove_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(clprove_${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/harness>)
  target_link_libraries(clprove_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
