add_library(mock_cuda MODULE mock/mock_cuda.cpp)
target_compile_options(mock_cuda PRIVATE -O0)
set_target_properties(mock_cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

clprove_test(device clprove_device)
add_dependencies(test_device clprove clprove-runner mock_cuda)
