foreach(page README.md docs/tutorial.md docs/floats.md docs/any-size.md docs/contracts.md
    docs/cuda.md)
  add_test(NAME docs/${page} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_sessions.sh
    ${PROJECT_SOURCE_DIR} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${page})
  set_tests_properties(docs/${page} PROPERTIES TIMEOUT 600)
endforeach()

add_test(NAME docs/links COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_links.sh ${PROJECT_SOURCE_DIR})
