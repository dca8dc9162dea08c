# cmake -DCLPROVE=PROGRAM -DCASE=FILE -DREPORTS=FOLDER -P run_case.cmake
#
# Runs the check lines of a case, and compares the outcome with its `// expect:` line. That line
# holds alternatives between `|`, each one of:
#   proved, unknown, error   that verdict
#   KIND                     refuted, with an error of that kind
#   VERDICT+KIND             that verdict, with a finding of that kind, as in proved+benign-race
# A refuted case must also show its faults again when its counterexamples are replayed.
cmake_minimum_required(VERSION 3.25)

set(verdicts_by_exit_code proved refuted error unknown)

# Sets `out` to the indices of the JSON array at a path.
function(indices_of out json)
  string(JSON length LENGTH "${json}" ${ARGN})
  set(indices "")
  foreach(index RANGE ${length})
    list(APPEND indices ${index})
  endforeach()
  list(POP_BACK indices)
  set(${out} "${indices}" PARENT_SCOPE)
endfunction()

file(STRINGS ${CASE} expectation REGEX "^// expect:" LIMIT_COUNT 1)
string(REGEX REPLACE "^// expect:|[ \t]" "" expectation "${expectation}")
if(NOT expectation)
  message(FATAL_ERROR "${CASE} has no '// expect:' line")
endif()

file(REMOVE_RECURSE ${REPORTS})
execute_process(COMMAND ${CLPROVE} check ${CASE} --report-dir ${REPORTS} --json -
  OUTPUT_VARIABLE report RESULT_VARIABLE status)
string(JSON verdict GET "${report}" verdict)
list(FIND verdicts_by_exit_code ${verdict} expected_status)
if(NOT status STREQUAL expected_status)
  message(FATAL_ERROR "the verdict is ${verdict}, but the exit status is ${status}")
endif()

if(report MATCHES "the cross-check found this")
  message(FATAL_ERROR "a method proved what the cross-check refutes")
endif()

set(outcomes ${verdict})
indices_of(results "${report}" results)
foreach(result ${results})
  indices_of(findings "${report}" results ${result} findings)
  foreach(finding ${findings})
    string(JSON kind GET "${report}" results ${result} findings ${finding} kind)
    string(JSON severity GET "${report}" results ${result} findings ${finding} severity)
    list(APPEND outcomes ${verdict}+${kind})
    if(verdict STREQUAL "refuted" AND severity STREQUAL "error")
      list(APPEND outcomes ${kind})
    endif()
  endforeach()
endforeach()

string(REPLACE "|" ";" unmet "${expectation}")
set(alternatives ${unmet})
list(REMOVE_ITEM unmet ${outcomes})
if(unmet STREQUAL alternatives)
  message(FATAL_ERROR "expected ${expectation}, but got ${outcomes}")
endif()

if(verdict STREQUAL "refuted")
  file(GLOB_RECURSE counterexamples ${REPORTS}/*.cex.json)
  if(NOT counterexamples)
    message(FATAL_ERROR "the case is refuted, but no counterexample was saved")
  endif()
  foreach(counterexample ${counterexamples})
    execute_process(COMMAND ${CLPROVE} replay ${counterexample}
      OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE status)
    if(NOT status STREQUAL "1")
      message(FATAL_ERROR "replaying ${counterexample} gave the status ${status}:\n${output}")
    endif()
  endforeach()
endif()
