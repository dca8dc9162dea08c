list(JOIN CLPROVE_LAYERS "," layers)
set(check -DLAYERS=${layers} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_includes.cmake)

add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/harness ${check})

# Each rule is shown to fire, on a tree of one file that breaks it.
function(expect_violation name layer line complaint)
  set(root ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(WRITE ${root}/${layer}/x.cpp "${line}\n")
  add_test(NAME layers/${name} COMMAND ${CMAKE_COMMAND} -DROOT=${root} ${check})
  set_tests_properties(layers/${name} PROPERTIES PASS_REGULAR_EXPRESSION "${complaint}")
endfunction()

expect_violation(order term "#include \"plan/plan.hpp\"" "includes a later layer")
expect_violation(relative term "#include \"../plan/plan.hpp\"" "by a relative path")
expect_violation(runner device "#include \"solver/solver.hpp\"" "the runner must not link")
expect_violation(z3 prove "#include <z3++.h>" "outside the Z3 fence")
expect_violation(llvm explore "#include <llvm/IR/Module.h>" "outside the LLVM fence")
expect_violation(opencl driver "#include <CL/opencl.hpp>" "outside the OpenCL fence")
expect_violation(proof driver "return plan::Verdict::Proved" "makes a proof outside the ledger")
