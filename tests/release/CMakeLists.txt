# Each folder holds what one release wrote, or what a user wrote against it. Never edit those files.
ubft_test(release_tests
  SOURCES stored_files_test.cpp 0.1.0/program.cpp
  LIBRARIES ubft::core ubft::bus axis_fifo nlohmann_json::nlohmann_json
  UNSANITIZED)
ubft_test_runs_simulator(release_tests)
