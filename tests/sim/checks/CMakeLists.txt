ubft_test(check_tests
  SOURCES durability_test.cpp patterns_test.cpp restart_test.cpp starvation_test.cpp
  LIBRARIES ubft_tools ubft_core ZLIB::ZLIB)
ubft_test_runs_simulator(check_tests)
add_dependencies(check_tests example narrow-sim)
