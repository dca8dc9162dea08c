clprove_test(prove clprove_cli clprove_explore)
