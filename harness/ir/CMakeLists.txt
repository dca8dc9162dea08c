clprove_layer(ir PUBLIC clprove_term)
