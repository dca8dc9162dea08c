clprove_test(model clprove_model)
