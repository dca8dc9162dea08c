clprove_layer(floats PUBLIC clprove_solver PRIVATE absl::flat_hash_map absl::flat_hash_set)
