find_package(fmt REQUIRED)
find_package(absl REQUIRED)
find_package(nlohmann_json REQUIRED)

foreach(layer ${CLPROVE_LAYERS})
  add_subdirectory(${layer})
endforeach()
