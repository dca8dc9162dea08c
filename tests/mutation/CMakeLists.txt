add_library(clprove_mutants STATIC tool/mutants.cpp tool/equivalents.cpp)
target_link_libraries(clprove_mutants PUBLIC clprove_support)

add_executable(clprove-mutate tool/main.cpp tool/trial.cpp)
target_link_libraries(clprove-mutate PRIVATE
  clprove_mutants clprove-models-objects clprove_model clprove_device clprove_cli)
add_dependencies(clprove-mutate clprove-runner)

clprove_test(mutation clprove_mutants)
add_dependencies(test_mutation clprove-mutate)
