find_package(fmt REQUIRED)
find_package(absl REQUIRED)
find_package(nlohmann_json REQUIRED)

foreach(layer ${CLPROVE_LAYERS})
  add_subdirectory(${layer})
endforeach()

# These layers take little of a check's time, so the presets spend less on optimising them.
foreach(layer frontend plan device capture capture_layer report driver model cli models_main)
  target_compile_options(clprove_${layer} PRIVATE ${CLPROVE_COLD_FLAGS})
endforeach()
