clprove_add_verify(verify PROGRAM clprove-models MODELS . KERNELS ../kernels)
