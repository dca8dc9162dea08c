# In dependency order: a layer may use only those before it.
set(CLPROVE_LAYERS
  support term solver floats arith ir frontend plan explore summary prove device capture report driver model cli)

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
  # It spends an eighth of its time on collecting garbage unless it is given room.
  add_compile_options(--param=ggc-min-heapsize=600000)
endif()
if(CLPROVE_WERROR)
  add_compile_options(-Werror)
endif()

# Paths in messages start at the checkout, so that all checkouts share ccache's entries.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/harness/=)

# clprove_unity(TARGET [ALONE sources...])
# Compiles the target's sources together, as CLPROVE_UNITY says, since most of the time for a single
# file goes to the headers and templates that its neighbours use too. Their private names must thus
# differ. CMake's own unity sources hold absolute paths, which would keep two checkouts from sharing
# ccache's entries.
function(clprove_unity target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ALONE")
  if(NOT CLPROVE_UNITY)
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE inner)
    if(inner IN_LIST arg_ALONE OR inner MATCHES "^\\.\\./")
      continue()
    endif()
    set(unit ${target})
    if(CLPROVE_UNITY STREQUAL "folder" AND inner MATCHES "^([a-z_]+)/")
      set(unit ${target}_${CMAKE_MATCH_1})
    endif()
    list(APPEND units ${unit})
    string(APPEND text_of_${unit} "#include \"${inner}\"\n")
    set_property(SOURCE ${source} PROPERTY HEADER_FILE_ONLY ON)
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit ${units})
    set(file ${CMAKE_BINARY_DIR}/unity/${unit}.cpp)
    file(CONFIGURE OUTPUT ${file} CONTENT "${text_of_${unit}}" @ONLY)
    target_sources(${target} PRIVATE ${file})
    set_property(SOURCE ${file} PROPERTY COMPILE_OPTIONS -iquote${CMAKE_CURRENT_SOURCE_DIR})
  endforeach()
endfunction()

# clprove_layer(NAME [EXCLUDE folder] [ALONE sources...] [PUBLIC libs...] [PRIVATE libs...])
# Makes the library clprove_NAME of the sources in the current folder and below, except the
# *main.cpp files of programs and the excluded folder.
function(clprove_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "ALONE;PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  if(arg_EXCLUDE)
    file(GLOB_RECURSE excluded CONFIGURE_DEPENDS ${arg_EXCLUDE}/*)
    list(REMOVE_ITEM sources ${excluded})
  endif()
  add_library(clprove_${name} STATIC ${sources})
  clprove_unity(clprove_${name} ALONE ${arg_ALONE})
  set_target_properties(clprove_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(clprove_${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/harness>)
  target_link_libraries(clprove_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
