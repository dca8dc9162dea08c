clprove_layer(arith PUBLIC clprove_support absl::flat_hash_map absl::flat_hash_set absl::inlined_vector)
