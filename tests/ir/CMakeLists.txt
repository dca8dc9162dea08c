clprove_test(ir clprove_ir)
