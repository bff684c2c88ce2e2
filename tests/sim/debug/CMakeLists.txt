ubft_test(debug_tests
  SOURCES bundle_test.cpp logs_test.cpp progress_test.cpp reports_test.cpp snapshots_test.cpp
          story_test.cpp waves_test.cpp
  LIBRARIES ubft_tools ubft_core nlohmann_json::nlohmann_json simdjson::simdjson)
ubft_test_runs_simulator(debug_tests)
foreach(name ${UBFT_BRIEF_MUTANTS} hung_example)
  add_dependencies(debug_tests mutant-${name})
endforeach()
