clprove_test(frontend clprove_frontend)
target_compile_definitions(test_frontend PRIVATE CLPROVE_CXX="${CMAKE_CXX_COMPILER}")
