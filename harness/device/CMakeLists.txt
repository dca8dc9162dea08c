# Only the runner links OpenCL or loads CUDA, so that a driver cannot bring down a program that
# proves.
# The OpenCL layer needs that source, but not the terms that the others would bring in.
clprove_layer(device EXCLUDE worker ALONE directives.cpp PUBLIC clprove_plan)

find_package(OpenCL REQUIRED)
add_executable(clprove-runner
  worker/cuda.cpp worker/device.cpp worker/library.cpp worker/main.cpp worker/nvrtc.cpp
  worker/opencl.cpp worker/worker.cpp)
clprove_unity(clprove-runner)
target_link_libraries(clprove-runner PRIVATE clprove_device OpenCL::OpenCL ${CMAKE_DL_LIBS})
# It is meant to be copied to the machine with the device: it needs few libraries, and looks for
# them beside itself too.
target_link_options(clprove-runner PRIVATE LINKER:--as-needed)
set_target_properties(clprove-runner PROPERTIES BUILD_RPATH "$ORIGIN" INSTALL_RPATH "$ORIGIN")
