find_package(nlohmann_json REQUIRED)

clprove_test(cli clprove_cli nlohmann_json::nlohmann_json)
target_compile_definitions(test_cli PRIVATE CXX_COMPILER="${CMAKE_CXX_COMPILER}")

add_test(NAME cli/completion
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/completion_test.sh $<TARGET_FILE:clprove>)
