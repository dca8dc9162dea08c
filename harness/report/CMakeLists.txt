clprove_layer(report PUBLIC clprove_plan PRIVATE nlohmann_json::nlohmann_json)
