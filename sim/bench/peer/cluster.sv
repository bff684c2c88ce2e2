// Three cores on one clock. cocotb reaches their other ports through the hierarchy.
module cluster (
    input logic clk
);
  // No timer fires in the recording, so any long one gives the same pins.
  localparam logic [31:0] Never = '1;

  `define SETTINGS \
    .clk, .first_k('0), .tail(8'd128), .window(14'd8192), \
    .slow_path_timeout(Never), .retry_period(Never), .cool_down(Never), .view_timeout(Never)

  // verilator lint_off PINMISSING
  ubft_core replica0 (`SETTINGS, .replica_id(3'd0));
  ubft_core replica1 (`SETTINGS, .replica_id(3'd1));
  ubft_core replica2 (`SETTINGS, .replica_id(3'd2));
  // verilator lint_on PINMISSING
endmodule
