clprove_layer(support PUBLIC fmt::fmt)
