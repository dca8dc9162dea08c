# One file is one test; run_case.cmake says what its `// expect:` line may hold. CTest's time limit
# is below clprove's own, so a case that times out fails even if it expects `unknown`.
file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl *.cu)
foreach(case ${cases})
  add_test(NAME case/${case} COMMAND ${CMAKE_COMMAND}
    -DCLPROVE=$<TARGET_FILE:clprove>
    -DCASE=${CMAKE_CURRENT_SOURCE_DIR}/${case}
    -DREPORTS=${CMAKE_CURRENT_BINARY_DIR}/reports/${case}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/run_case.cmake)
  set_tests_properties(case/${case} PROPERTIES TIMEOUT 240 LABELS cases)
endforeach()
