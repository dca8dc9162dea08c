# In dependency order: a layer may use only those before it.
set(CLPROVE_LAYERS
  support term solver ir frontend plan explore prove device capture report driver model cli)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Contraction is off because concrete evaluation must round after each operation.
# GCC 12 reports -Wrestrict inside std::string for correct code, and takes each source of a unity
# build for a header.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wno-restrict -Wno-subobject-linkage)
endif()
if(CLPROVE_WERROR)
  add_compile_options(-Werror)
endif()

# Paths in messages start at the checkout, so that all checkouts share ccache's entries.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/harness/=)

# clprove_unity(TARGET)
# Compiles the current folder's sources as one translation unit, and those under each of its folders
# as another, since most of the time for a single file goes to the headers that its neighbours read
# too. Their private names must thus differ.
function(clprove_unity target)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE inner)
    set(folder top)
    if(inner MATCHES "^([a-z_]+)/")
      set(folder ${CMAKE_MATCH_1})
    endif()
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${folder})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CLPROVE_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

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
  clprove_unity(clprove_${name})
  set_target_properties(clprove_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(clprove_${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/harness>)
  target_link_libraries(clprove_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
