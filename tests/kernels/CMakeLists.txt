# Kernels that are not like ours, and designs with odd buses.
set(_UBFT_MODEL_SPEED medium)  # unoptimised, this kernel's tests take twenty times as long
ubft_add_simulator(oddities CORE oddities.toml SOURCES oddities.sv NO_SYSTEMC)
set(_UBFT_MODEL_SPEED low)
ubft_add_simulator(narrow-sim CORE narrow/core.toml SOURCES narrow/narrow_kernel.v NO_SYSTEMC)
set(accounts ${PROJECT_SOURCE_DIR}/examples/accounts)
ubft_add_simulator(accounts-sim CORE ${accounts}/core.toml SOURCES ${accounts}/accounts.v NO_SYSTEMC)
set_target_properties(oddities narrow-sim accounts-sim PROPERTIES EXCLUDE_FROM_ALL ON)

ubft_verilate(slice TOP slice SOURCES faulty_buffers.v TRACE)
ubft_verilate(two_lanes TOP two_lanes SOURCES faulty_buffers.v)
ubft_verilate(hls_names TOP t SOURCES ../build/vendor_rtl/hls_names.v)
ubft_verilate(read_only TOP t SOURCES ../build/vendor_rtl/read_only.v)

ubft_test(kernel_tests
  SOURCES design_pins_test.cpp host_test.cpp ports_test.cpp simulators_test.cpp
  LIBRARIES ubft_tools oddities_core slice two_lanes hls_names read_only)
ubft_test_runs_simulator(kernel_tests)
add_dependencies(kernel_tests narrow-sim accounts-sim mutant-accounts)
