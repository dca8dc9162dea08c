find_package(nlohmann_json REQUIRED)

clprove_test(formats clprove_device nlohmann_json::nlohmann_json)
target_sources(test_formats PRIVATE ../cli/workspace.cpp)
add_dependencies(test_formats clprove clprove-runner mock_cuda)
