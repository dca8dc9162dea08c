clprove_test(device clprove_device)
add_dependencies(test_device clprove-runner)
