ubft_test(regress_tests SOURCES regress_test.cpp LIBRARIES ubft_tools ubft_core nlohmann_json::nlohmann_json)
ubft_test_runs_simulator(regress_tests)
add_dependencies(regress_tests mutant-wrong_k)
