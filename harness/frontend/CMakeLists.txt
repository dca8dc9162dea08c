clprove_layer(frontend PUBLIC clprove_ir)
