find_package(Threads REQUIRED)

clprove_layer(driver
  PUBLIC clprove_frontend clprove_plan clprove_prove
  PRIVATE clprove_capture clprove_device clprove_solver Threads::Threads)
