ubft_test(init_tests SOURCES init_test.cpp names_test.cpp sources_test.cpp LIBRARIES ubft_init)
target_compile_definitions(init_tests PRIVATE
  UBFT_SIM="$<TARGET_FILE:ubft-sim-none>" UBFT_VERILATOR="${VERILATOR_BIN}"
  UBFT_CMAKE="${CMAKE_COMMAND}")
add_dependencies(init_tests ubft-sim-none)
