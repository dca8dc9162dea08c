clprove_layer(term PUBLIC clprove_support
  PRIVATE absl::flat_hash_map absl::inlined_vector mpfr gmpxx gmp)
