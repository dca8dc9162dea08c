# Models compile against clprove_api alone, so they see no internal header.
add_library(clprove_api INTERFACE)
target_include_directories(clprove_api INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(clprove_api INTERFACE cxx_std_20)

add_library(clprove::api ALIAS clprove_api)

clprove_layer(model PUBLIC clprove_api clprove_driver PRIVATE clprove_explore)
