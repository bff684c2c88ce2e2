add_subdirectory(bus)

ubft_test(sim_tests
  SOURCES checkers_test.cpp cli_test.cpp fast_path_test.cpp planted_faults_test.cpp
          recording_test.cpp scenario_test.cpp
  LIBRARIES ubft_scenario ubft_core nlohmann_json::nlohmann_json)
target_compile_definitions(sim_tests PRIVATE UBFT_SIM="$<TARGET_FILE:ubft-sim>")
add_dependencies(sim_tests ubft-sim)

# On its own, since it replaces operator new.
ubft_test(allocation_test SOURCES allocation_test.cpp LIBRARIES ubft_cluster ubft_core)
