clprove_test(solver clprove_solver)
