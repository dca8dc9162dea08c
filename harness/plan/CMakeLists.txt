clprove_layer(plan PUBLIC clprove_term nlohmann_json::nlohmann_json)
