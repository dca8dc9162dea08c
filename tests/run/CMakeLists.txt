find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

clprove_test(run clprove_support nlohmann_json::nlohmann_json)
set(hosts_dir ${PROJECT_BINARY_DIR}/tests/hosts)

add_library(host_support STATIC hosts/host.c)
target_include_directories(host_support PUBLIC hosts)
target_link_libraries(host_support PUBLIC OpenCL::OpenCL Threads::Threads)
foreach(host embedded from_file habits memory queues racy scalars waits wants_gpu)
  add_executable(host_${host} hosts/${host}.c)
  target_link_libraries(host_${host} PRIVATE host_support)
  set_target_properties(host_${host} PROPERTIES
    OUTPUT_NAME ${host} RUNTIME_OUTPUT_DIRECTORY ${hosts_dir})
  add_dependencies(test_run host_${host})
endforeach()

add_library(faulty_compiler MODULE faulty_compiler.c)
set_target_properties(faulty_compiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${hosts_dir})
add_dependencies(test_run clprove clprove-runner faulty_compiler)
