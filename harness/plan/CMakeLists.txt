# The OpenCL layer needs that source, but not the terms that the others would bring in.
clprove_layer(plan ALONE json/archive.cpp PUBLIC clprove_term nlohmann_json::nlohmann_json)
