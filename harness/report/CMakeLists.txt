clprove_layer(report PUBLIC clprove_plan PRIVATE nlohmann_json::nlohmann_json)

# page.js draws the page, so it comes last.
set(styles page.css figures.css)
set(scripts dom.js source.js timeline.js tree.js page.js)
set(assets ${styles} ${scripts} embed.cmake)
list(TRANSFORM assets PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/page/)
list(JOIN styles "|" styles)
list(JOIN scripts "|" scripts)
add_custom_command(
  OUTPUT assets.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=assets.cpp -DSTYLES=${styles} -DSCRIPTS=${scripts}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/page/embed.cmake
  DEPENDS ${assets}
  VERBATIM)
target_sources(clprove_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
