find_package(OpenCL REQUIRED)
find_package(fmt REQUIRED)
clprove_test(differential clprove_cli OpenCL::OpenCL fmt::fmt)
target_sources(test_differential PRIVATE ../prove/checks.cpp)
target_compile_definitions(test_differential PRIVATE
  CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
