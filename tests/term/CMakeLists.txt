find_package(absl REQUIRED)

clprove_test(term clprove_term clprove_solver absl::flat_hash_map absl::inlined_vector)
