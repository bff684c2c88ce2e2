set(_UBFT_MODEL_SPEED medium)
ubft_add_simulator(napper CORE napper.toml SOURCES napper.sv NO_SYSTEMC)
set_target_properties(napper PROPERTIES EXCLUDE_FROM_ALL ON)

ubft_test(skipping_tests
  SOURCES any_core_test.cpp our_core_test.cpp
  LIBRARIES ubft_tools ubft_core napper_native)
ubft_test_runs_simulator(skipping_tests)
add_dependencies(skipping_tests example)
