ubft_library(ubft_bus
  SOURCES bus/axi_monitor.cpp bus/axi_read_port.cpp bus/axi_slave.cpp bus/axi_write_port.cpp
          bus/stalls.cpp
  PUBLIC ubft_models)

ubft_library(ubft_checkers
  SOURCES checkers/consensus_checker.cpp checkers/decision_merger.cpp
          checkers/progress_checker.cpp checkers/request_checker.cpp
  PUBLIC ubft_models)

# The runtime and its hooks call each other, so they share one archive.
ubft_library(ubft_verilator
  SOURCES core/verilator_session.cpp
  PUBLIC ubft_base ubft_verilator_runtime)

ubft_library(ubft_trace
  SOURCES trace/capture.cpp trace/digest.cpp trace/log.cpp trace/program.cpp trace/statistics.cpp
          trace/waves.cpp
  PUBLIC ubft_models ubft_verilator
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::pcap PkgConfig::xxhash ZLIB::ZLIB)

ubft_library(ubft_cluster
  SOURCES cluster/cluster.cpp cluster/replica.cpp
  PUBLIC ubft_bus ubft_checkers ubft_trace)

ubft_library(ubft_scenario
  SOURCES scenario/result_json.cpp scenario/result_summary.cpp scenario/run.cpp
          scenario/scenario.cpp
  PUBLIC ubft_cluster
  PRIVATE nlohmann_json::nlohmann_json)
ubft_bundle(ubft_scenario bundled_scenarios scenario/default.toml)

ubft_library(ubft_sweep
  SOURCES sweep/consensus_sweep.cpp sweep/csv.cpp sweep/curve.cpp sweep/plot.cpp
          sweep/rdma_sweep.cpp sweep/reference.cpp sweep/transfer.cpp
  PUBLIC ubft_scenario)
file(GLOB references CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/profiles/references/*.csv)
ubft_bundle(ubft_sweep bundled_references ${references})

ubft_library(ubft_cli
  SOURCES cli/command_line.cpp cli/run_command.cpp cli/sweep_commands.cpp cli/word_commands.cpp
  PUBLIC ubft_sweep
  PRIVATE CLI11::CLI11)
# These run once, and optimising their libraries' templates takes long.
set_source_files_properties(
  cli/command_line.cpp cli/run_command.cpp cli/sweep_commands.cpp cli/word_commands.cpp
  scenario/result_json.cpp scenario/result_summary.cpp
  sweep/curve.cpp sweep/plot.cpp sweep/rdma_sweep.cpp sweep/reference.cpp
  PROPERTIES COMPILE_OPTIONS -O0)

ubft_library(ubft_design
  SOURCES core/ubft/line.cpp core/ubft/ubft_design.cpp
  PUBLIC ubft_models
  PRIVATE ZLIB::ZLIB)

foreach(size IN LISTS UBFT_CLUSTER_SIZES)
  ubft_verilate(ubft_core_n${size}
    TOP ubft_core SOURCES ${UBFT_RTL_SOURCES} PARAMETERS Replicas=${size} TRACE)
  ubft_library(ubft_model_n${size} SOURCES core/ubft/ubft_model.cpp PRIVATE ubft_core_n${size})
  target_compile_definitions(ubft_model_n${size} PRIVATE
    UBFT_REPLICAS=${size} UBFT_MODEL=Vubft_core_n${size}
    UBFT_MODEL_HEADER="Vubft_core_n${size}_model.h")
endforeach()

# Makes a library that gives linked_design() the listed cluster sizes, and a simulator with it.
function(ubft_simulator program library)
  list(JOIN ARGN "," sizes)
  list(TRANSFORM ARGN PREPEND ubft_model_n OUTPUT_VARIABLE models)
  ubft_library(${library} SOURCES core/ubft/linked_design.cpp PUBLIC ubft_design ${models})
  target_compile_definitions(${library} PRIVATE UBFT_SIZES=${sizes})
  add_executable(${program} cli/main.cpp)
  target_link_libraries(${program} PRIVATE ubft_cli ${library})
  ubft_own_code(${program})
endfunction()

ubft_simulator(ubft-sim ubft_core ${UBFT_CLUSTER_SIZES})

if(UBFT_TESTS)
  ubft_library(ubft_floor SOURCES bench/floor.cpp PUBLIC ubft_scenario PRIVATE PkgConfig::xxhash)
  add_executable(ubft-bench bench/main.cpp)
  ubft_own_code(ubft-bench)
  target_compile_options(ubft-bench PRIVATE -O0)  # nothing in this file is timed
  target_link_libraries(ubft-bench
    PRIVATE ubft_floor ubft_only_n3 CLI11::CLI11 nlohmann_json::nlohmann_json)
endif()

# For `./dev run`: one with no core, to read the scenario, and one for each size.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/partial)
foreach(size "" ${UBFT_CLUSTER_SIZES})
  ubft_simulator(ubft-sim-n${size} ubft_only_n${size} ${size})
  set_target_properties(ubft-sim-n${size} ubft_only_n${size} PROPERTIES EXCLUDE_FROM_ALL ON)
endforeach()
