clprove_layer(prove PUBLIC clprove_ir clprove_plan PRIVATE clprove_explore)
