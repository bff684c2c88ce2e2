set(UBFT_COCOTB_PREFIX "" CACHE PATH "Where environment.yml is installed, to measure cocotb too")

set(fifo_source ${PROJECT_SOURCE_DIR}/examples/fifo/axis_fifo.v)
ubft_verilate(ubft_bench_fifo TOP axis_fifo SOURCES ${fifo_source})

_ubft_design(ubft_bench_core CORE ${PROJECT_SOURCE_DIR}/rtl/core.toml
             MODELS ubft_native_3 ubft_systemc_3)

add_executable(ubft-bench
  cocotb.cpp fifo_traffic.cpp floor.cpp main.cpp measure.cpp pin_lists.cpp)
ubft_own_code(ubft-bench)
# Nothing in these is timed.
set_source_files_properties(cocotb.cpp main.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(ubft-bench PRIVATE
  ubft_bench_core ubft_bench_fifo ubft_regress
  CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::ubft_xxhash)

set(python "")
if(UBFT_COCOTB_PREFIX)
  set(python ${UBFT_COCOTB_PREFIX}/bin/python)
  add_subdirectory(peer)
endif()
set_property(SOURCE cocotb.cpp PROPERTY COMPILE_DEFINITIONS
  UBFT_PEER_PYTHON="${python}"
  UBFT_PEER_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/peer/run.py"
  UBFT_PEER_MODELS="${CMAKE_CURRENT_BINARY_DIR}/peer")
