ubft_test(verdict_tests
  SOURCES empty_passes_test.cpp timers_test.cpp typed_input_test.cpp users_files_test.cpp
  LIBRARIES ubft_tools ubft_core)
ubft_test_runs_simulator(verdict_tests)
