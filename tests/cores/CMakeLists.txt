ubft_add_simulator(pinned CORE pinned.toml SOURCES pinned.sv)
set_target_properties(pinned PROPERTIES EXCLUDE_FROM_ALL ON)
ubft_test(own_core_tests SOURCES own_core_test.cpp LIBRARIES pinned_core)

# These build outside projects, which takes minutes.
foreach(way installed fetched)
  add_test(NAME Examples.${way}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples.sh ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(Examples.${way} PROPERTIES LABELS slow TIMEOUT 1800)
endforeach()
