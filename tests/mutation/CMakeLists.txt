add_library(clprove_mutants STATIC tool/mutants.cpp tool/equivalents.cpp)
target_link_libraries(clprove_mutants PUBLIC clprove_support)

add_executable(clprove-mutate tool/main.cpp tool/trial.cpp)
target_link_libraries(clprove-mutate PRIVATE
  clprove_mutants clprove-models-objects clprove_model clprove_device clprove_cli)
add_dependencies(clprove-mutate clprove-runner)

clprove_test(mutation clprove_mutants)

# The smallest kernel stands for the library, whose mutants take minutes.
add_test(NAME mutate_hello COMMAND clprove-mutate hello WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
