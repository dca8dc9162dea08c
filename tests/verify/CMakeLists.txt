find_package(nlohmann_json REQUIRED)

clprove_test(verify clprove_support nlohmann_json::nlohmann_json)
add_dependencies(test_verify clprove-models)
