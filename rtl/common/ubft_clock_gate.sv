// Lets a simulator skip the clock edges at which a block has nothing to do. In synthesis it is a
// wire, so the block must behave the same if it gets every edge. Define UBFT_UNGATED to check that.
module ubft_clock_gate (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic enable_i,  // the next edge may matter
    output logic clk_o
);
`ifdef SYNTHESIS
  `define UBFT_UNGATED
`endif

`ifdef UBFT_UNGATED
  logic unused;
  assign unused = rst_ni ^ enable_i;
  assign clk_o  = clk_i;
`else
  // The blocking assignment raises `clk_o` before any register changes, and its edge lowers it
  // again. Unlike a latch, this needs no falling edge of `clk_i`.
  logic raised, lowered_q;

  initial {raised, lowered_q} = '0;
  assign clk_o = raised != lowered_q;

  /* verilator lint_off BLKSEQ */
  always @(posedge clk_i) if (enable_i || !rst_ni) raised = !lowered_q;
  /* verilator lint_on BLKSEQ */
  always @(posedge clk_o) lowered_q <= raised;
`endif
endmodule
