clprove_test(explore clprove_explore)
