clprove_layer(solver PUBLIC clprove_term PRIVATE absl::flat_hash_map z3)
