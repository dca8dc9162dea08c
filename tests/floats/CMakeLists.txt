find_package(fmt REQUIRED)
clprove_test(floats clprove_floats fmt::fmt)
