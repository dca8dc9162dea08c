clprove_layer(solver PUBLIC clprove_term PRIVATE absl::flat_hash_map absl::flat_hash_set gmpxx gmp z3)
