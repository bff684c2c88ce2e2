_ubft_verilate(odd_ports_native ENGINE Native REPLICAS 1 TOP odd_ports SOURCES odd_ports.sv)
_ubft_verilate(odd_ports_systemc ENGINE SystemC REPLICAS 1 TOP odd_ports SOURCES odd_ports.sv)

ubft_test(build_tests
  SOURCES arguments_test.cpp file_list_test.cpp ports_test.cpp timers_test.cpp vendor_rtl_test.cpp
  LIBRARIES ubft_build odd_ports_native odd_ports_systemc ubft_only_none)
target_compile_definitions(build_tests PRIVATE
  UBFT_SIM="$<TARGET_FILE:ubft_verilate>" UBFT_VERILATOR="${VERILATOR_BIN}"
  UBFT_CMAKE="${CMAKE_COMMAND}")
