// Says when a memory node has left so many reads unanswered that turns leave it out (R35).
//
// A real stack tracks every read until it is answered, and hangs when it can track no more. So a
// silent node is only probed after the 1st, 2nd, 4th, 8th... turn that fails for want of answers.
module ubft_silence
  import ubft_pkg::*;
#(
    parameter int Patience = 64  // unanswered attempts
) (
    input logic clk_i,
    input logic rst_ni,

    // Each lasts one cycle.
    input logic asked_i,
    input logic answered_i,    // the last question
    input logic turn_failed_i, // fewer than two nodes answered

    output logic silent_o,
    output logic probe_o    // it is due one more question
);
  logic [$clog2(Patience)-1:0] unanswered_q;
  count_t failures_q;  // since it fell silent

  always_ff @(posedge clk_i) begin
    if (asked_i) begin
      unanswered_q <= unanswered_q + 1'b1;
      probe_o      <= 1'b0;
      if (int'(unanswered_q) == Patience - 1) silent_o <= 1'b1;
    end
    if (turn_failed_i && silent_o) begin
      failures_q <= failures_q + 1;
      probe_o    <= (failures_q & (failures_q + 1)) == '0;  // the new count is a power of two
    end
    if (answered_i) {unanswered_q, failures_q, silent_o, probe_o} <= '0;

    if (!rst_ni) {unanswered_q, failures_q, silent_o, probe_o} <= '0;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && asked_i) begin
      // R35
      only_probes_a_silent_node : assert (!silent_o || probe_o);
    end
`endif
endmodule
