# In a large unit the compiler stops inlining, which the inner loop cannot do without.
clprove_layer(explore ALONE machine/concrete_path.cpp
  PUBLIC clprove_ir clprove_plan clprove_solver absl::flat_hash_map)
