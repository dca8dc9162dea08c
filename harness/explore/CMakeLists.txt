clprove_layer(explore PUBLIC clprove_ir clprove_plan clprove_solver absl::flat_hash_map)
