ubft_verilate(whole_frames TOP whole_frames SOURCES ../../kernels/faulty_buffers.v)
foreach(top wires puppet registers)
  ubft_verilate(${top} TOP ${top} SOURCES designs.sv)
endforeach()
ubft_verilate(wide_registers TOP registers SOURCES designs.sv PARAMETERS WIDTH=64)
ubft_verilate(two_clocks TOP two_clocks SOURCES designs.sv TRACE)

ubft_test(testbench_tests
  SOURCES axi_test.cpp clocks_test.cpp streams_test.cpp verdicts_test.cpp
  LIBRARIES ubft_testbench puppet registers slice two_clocks two_lanes whole_frames
            wide_registers wires)
