# Our own core, built from the parts of ubft_add_simulator().
set(design CORE ${PROJECT_SOURCE_DIR}/rtl/core.toml
           CLASS UbftDesign HEADER sim/core/ubft/ubft_design.hpp)
set(UBFT_DESIGN ${design} CACHE INTERNAL "")
list(APPEND design SIMULATOR ubft-sim)
set(engines Native)
if(TARGET ubft::systemc)
  list(APPEND engines SystemC)
endif()

# In one function, a cycle's temporaries are locals. Our core has little logic that follows an input
# at once, and evaluating it costs less than finding out which inputs have changed.
set(tuning --output-split-cfuncs 0)
if(verilator_VERSION VERSION_GREATER_EQUAL 5.052)
  list(APPEND tuning -fno-ico-change-detect)
endif()
set(UBFT_TUNING ${tuning} CACHE INTERNAL "")

# `./dev run` reads its scenario with a program that has no core, then builds one with that model.
function(ubft_partial_simulator name)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/partial)
  _ubft_design(ubft_only_${name} ${design} MODELS ${ARGN})
  _ubft_program(ubft-sim-${name} ubft_only_${name})
  set_target_properties(ubft-sim-${name} PROPERTIES EXCLUDE_FROM_ALL ON)
endfunction()
ubft_partial_simulator(none)

foreach(engine IN LISTS engines)
  foreach(size IN LISTS UBFT_CLUSTER_SIZES)
    string(TOLOWER ${engine}_${size} model)
    _ubft_verilate(ubft_${model} ENGINE ${engine} REPLICAS ${size} TOP ubft_core
      SOURCES ${UBFT_RTL_SOURCES} PARAMETERS Replicas=${size} OPTIONS ${UBFT_TUNING})
    ubft_export(ubft_${model})
    ubft_partial_simulator(${model} ubft_native_${size} ubft_${model})  # failures replay natively
    list(APPEND ${engine}_models ubft_${model})
  endforeach()
endforeach()

# When Verilator 5.006 splits a block, it miscounts the branches whose conditions call a function.
_ubft_verilate(ubft_coverage ENGINE Native REPLICAS 3 TOP ubft_core QUICK_BUILD
  SOURCES ${UBFT_RTL_SOURCES} OPTIONS --coverage-line --coverage-user -fno-split)
target_sources(ubft_coverage PRIVATE ${VERILATOR_ROOT}/include/verilated_cov.cpp)
ubft_partial_simulator(coverage ubft_coverage
  CLASS CoverageDesign HEADER sim/core/ubft/coverage_design.hpp)

_ubft_design(ubft_core ${design} MODELS ${Native_models})
_ubft_design(ubft_core_systemc ${design} MODELS ${Native_models} ${SystemC_models})
ubft_export(ubft_core)
ubft_export(ubft_core_systemc)
_ubft_program(ubft-sim ubft_core_systemc)
