ubft_library(ubft_bus
  SOURCES bus/axi_monitor.cpp bus/axi_read_port.cpp bus/axi_slave.cpp bus/axi_write_port.cpp
          bus/design_pins.cpp bus/pin_finder.cpp bus/sidebands.cpp bus/stalls.cpp
  PUBLIC ubft_models)

ubft_library(ubft_checkers
  SOURCES checkers/consensus_checker.cpp checkers/decision_merger.cpp
          checkers/progress_checker.cpp checkers/request_checker.cpp
          checkers/request_tracker.cpp
  PUBLIC ubft_models)

# Verilator's runtime and our hooks call each other, so they share one archive.
set(include ${VERILATOR_ROOT}/include)
set(runtime ${include}/verilated.cpp ${include}/verilated_threads.cpp ${include}/verilated_fst_c.cpp)
ubft_library(ubft_verilator
  SOURCES core/verilator_session.cpp ${runtime}
  PUBLIC ubft_base Threads::Threads ZLIB::ZLIB)
target_include_directories(ubft_verilator SYSTEM PUBLIC
  $<BUILD_INTERFACE:${include}> $<BUILD_INTERFACE:${include}/vltstd>)
set_source_files_properties(${runtime} PROPERTIES
  COMPILE_OPTIONS "-w;-fno-sanitize=all;-O2;-include;${CMAKE_CURRENT_SOURCE_DIR}/core/verilator_hooks.hpp")
if(EXISTS ${include}/fstcpp)
  target_link_libraries(ubft_verilator PUBLIC lz4)  # newer Verilators take it from the system
  set_property(SOURCE ${include}/verilated_fst_c.cpp APPEND PROPERTY
               COMPILE_OPTIONS -include${CMAKE_CURRENT_SOURCE_DIR}/trace/fst_hooks.hpp)
endif()

ubft_library(ubft_design
  SOURCES core/arguments.cpp core/described_design.cpp core/description.cpp
          core/description_ports.cpp core/port_binder.cpp core/ubft/line.cpp
          core/ubft/forger.cpp core/ubft/slow_path_watch.cpp core/ubft/ubft_adversary.cpp
          core/ubft/ubft_design.cpp core/ubft/ubft_diagnostician.cpp
  PUBLIC ubft_bus
  PRIVATE ZLIB::ZLIB)

target_sources(ubft_design PRIVATE core/design_handle.cpp)
set_source_files_properties(core/design_handle.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_subdirectory(build)
add_subdirectory(init)

# It starts at zero, so that tracing draws none of the cores' random power-up values.
_ubft_verilate(ubft_ports TOP ports SOURCES trace/ports.sv
               OPTIONS --cc --trace-fst --trace-structs --x-initial 0 --x-assign 0)
ubft_export(ubft_ports)

ubft_library(ubft_trace
  SOURCES trace/capture.cpp trace/channels.cpp trace/digest.cpp trace/log.cpp trace/log_reader.cpp
          trace/port_activity.cpp trace/program.cpp trace/round_recorder.cpp
          trace/sequence_chart.cpp trace/statistics.cpp trace/timeline.cpp trace/transaction.cpp
          trace/waves.cpp
  PUBLIC ubft_checkers ubft_verilator
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PkgConfig::ubft_pcap
          PkgConfig::ubft_xxhash ubft_ports ZLIB::ZLIB)

ubft_library(ubft_cluster
  SOURCES cluster/clocks.cpp cluster/cluster.cpp cluster/defaults.cpp cluster/host.cpp
          cluster/memory_block.cpp cluster/packer.cpp cluster/replica.cpp cluster/skipped_checks.cpp
          cluster/word_ports.cpp
  PUBLIC ubft_bus ubft_checkers ubft_trace)

ubft_library(ubft_scenario
  SOURCES scenario/recorders.cpp scenario/result_json.cpp scenario/result_summary.cpp
          scenario/run.cpp scenario/scenario.cpp scenario/scenario_faults.cpp
          scenario/scenario_host.cpp scenario/scenario_toml.cpp scenario/final_memory.cpp
          scenario/warnings.cpp
  PUBLIC ubft_cluster ubft_design
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
ubft_bundle(ubft_scenario bundled_scenarios scenario/default.toml)

ubft_library(ubft_debug
  SOURCES debug/bundle.cpp debug/test_runs.cpp debug/investigator.cpp debug/log_diff.cpp
          debug/save_file.cpp
  PUBLIC ubft_scenario)


ubft_library(ubft_regress
  SOURCES regress/plan.cpp regress/regress.cpp regress/regression.cpp regress/regression_html.cpp
          regress/regression_json.cpp regress/regression_junit.cpp regress/regression_summary.cpp
          regress/workers.cpp
  PUBLIC ubft_debug
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PkgConfig::ubft_xxhash)

ubft_library(ubft_fuzz
  SOURCES fuzz/generator.cpp fuzz/shrinker.cpp
  PUBLIC ubft_regress)

ubft_library(ubft_sweep
  SOURCES sweep/consensus_sweep.cpp sweep/csv.cpp sweep/curve.cpp sweep/failover_sweep.cpp
          sweep/plot.cpp sweep/rdma_sweep.cpp sweep/reference.cpp sweep/sheet.cpp
          sweep/transfer.cpp
  PUBLIC ubft_scenario)
file(GLOB references CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/profiles/references/*.csv)
ubft_bundle(ubft_sweep bundled_references ${references})

ubft_library(ubft_rdma
  SOURCES rdma/report.cpp rdma/run.cpp rdma/script.cpp
  PUBLIC ubft_sweep
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

ubft_library(ubft_cli
  SOURCES cli/command_line.cpp cli/log_commands.cpp cli/regress_commands.cpp cli/run_command.cpp
          cli/shrink_command.cpp cli/sweep_commands.cpp cli/word_commands.cpp cli/init_command.cpp
          cli/rdma_command.cpp
  PUBLIC ubft_fuzz ubft_init ubft_rdma
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)

# These run once, and optimising their libraries' templates takes long.
file(GLOB commands cli/*.cpp fuzz/*.cpp regress/*.cpp)
set_source_files_properties(
  ${commands} core/arguments.cpp core/description.cpp core/description_ports.cpp
  core/port_binder.cpp bus/design_pins.cpp scenario/scenario_host.cpp cluster/skipped_checks.cpp
  core/ubft/ubft_design.cpp debug/bundle.cpp debug/test_runs.cpp debug/save_file.cpp
  scenario/recorders.cpp scenario/result_json.cpp scenario/result_summary.cpp scenario/scenario.cpp
  scenario/scenario_faults.cpp scenario/scenario_toml.cpp scenario/warnings.cpp
  cluster/defaults.cpp
  sweep/curve.cpp sweep/plot.cpp sweep/rdma_sweep.cpp
  rdma/report.cpp sweep/reference.cpp trace/sequence_chart.cpp
  PROPERTIES COMPILE_OPTIONS -O0)

# Not in an archive, or SystemC's own main() could be linked in its place.
add_library(ubft_main OBJECT cli/main.cpp)
ubft_own_code(ubft_main)
ubft_export(ubft_main)

if(ubft_systemc_FOUND)
  add_subdirectory(systemc)
endif()
add_subdirectory(core/ubft)

if(UBFT_TESTS AND TARGET ubft::systemc)
  add_subdirectory(bench)
endif()
