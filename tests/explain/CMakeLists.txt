find_package(nlohmann_json REQUIRED)

clprove_test(explain clprove_prove nlohmann_json::nlohmann_json)
target_sources(test_explain PRIVATE ../cli/workspace.cpp)
add_dependencies(test_explain clprove clprove-runner)
