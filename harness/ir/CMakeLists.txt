clprove_layer(ir PUBLIC clprove_term PRIVATE absl::flat_hash_map)
