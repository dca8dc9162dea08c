clprove_layer(plan PUBLIC clprove_term PRIVATE nlohmann_json::nlohmann_json)
