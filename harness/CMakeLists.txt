find_package(fmt REQUIRED)
find_package(absl REQUIRED)
find_package(nlohmann_json REQUIRED)

foreach(layer ${CLPROVE_LAYERS})
  add_subdirectory(${layer})
endforeach()

# Under the sanitizers, optimising a layer that does little work takes longer than it saves.
foreach(layer ${CLPROVE_UNOPTIMISED_LAYERS})
  target_compile_options(clprove_${layer} PRIVATE -O0)
endforeach()
