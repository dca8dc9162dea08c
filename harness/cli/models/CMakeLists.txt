clprove_layer(models_main PUBLIC clprove_api PRIVATE clprove_cli clprove_model)
target_include_directories(clprove_models_main PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
add_library(clprove::models_main ALIAS clprove_models_main)
