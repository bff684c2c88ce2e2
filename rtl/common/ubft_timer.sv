// Expires `limit_i` cycles after it was cleared, and stays so until the next clear.
module ubft_timer
  import ubft_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  cycles_t limit_i,
    input  logic    clear_i,
    output logic    expired_o
);
  cycles_t elapsed_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) {elapsed_q, expired_o} <= '0;
    else if (elapsed_q == limit_i) expired_o <= 1'b1;
    else elapsed_q <= elapsed_q + 1;

    if (!rst_ni) {elapsed_q, expired_o} <= '0;
  end
endmodule
