clprove_layer(device PUBLIC clprove_plan)

# Only the runner links OpenCL, so that a driver cannot bring down a program that proves.
get_target_property(sources clprove_device SOURCES)
list(FILTER sources EXCLUDE REGEX "/device/opencl/")
set_target_properties(clprove_device PROPERTIES SOURCES "${sources}")
