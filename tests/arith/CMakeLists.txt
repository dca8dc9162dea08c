clprove_test(arith clprove_arith)
