// Three cores on one clock. cocotb reaches their other ports through the hierarchy.
module cluster (
    input logic clk
);
  // verilator lint_off PINMISSING
  ubft_core replica0 (.clk, .first_k('0), .replica_id(3'd0));
  ubft_core replica1 (.clk, .first_k('0), .replica_id(3'd1));
  ubft_core replica2 (.clk, .first_k('0), .replica_id(3'd2));
  // verilator lint_on PINMISSING
endmodule
