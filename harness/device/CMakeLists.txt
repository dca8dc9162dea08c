# Only the runner links OpenCL, so that a driver cannot bring down a program that proves.
# The OpenCL layer needs that source, but not the terms that the others would bring in.
clprove_layer(device EXCLUDE opencl ALONE directives.cpp PUBLIC clprove_plan)

find_package(OpenCL REQUIRED)
add_executable(clprove-runner opencl/device.cpp opencl/main.cpp opencl/worker.cpp)
clprove_unity(clprove-runner)
target_link_libraries(clprove-runner PRIVATE clprove_device OpenCL::OpenCL)
# It is meant to be copied to the machine with the device: it needs few libraries, and looks for
# them beside itself too.
target_link_options(clprove-runner PRIVATE LINKER:--as-needed)
set_target_properties(clprove-runner PROPERTIES BUILD_RPATH "$ORIGIN" INSTALL_RPATH "$ORIGIN")
