find_package(fmt REQUIRED)
find_package(absl REQUIRED)
find_package(nlohmann_json REQUIRED)

# In dependency order: a layer may use only those before it.
foreach(layer support term solver ir frontend plan explore prove device capture report driver
              model cli)
  add_subdirectory(${layer})
endforeach()
