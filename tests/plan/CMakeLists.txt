clprove_test(plan clprove_plan)
