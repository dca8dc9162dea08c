clprove_test(support clprove_support)
