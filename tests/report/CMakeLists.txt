find_package(nlohmann_json REQUIRED)
clprove_test(report clprove_report nlohmann_json::nlohmann_json)
