// Learns whether this replica was restarted (R46), and says when it has rejoined (R48).
//
// A core cannot tell a restart from its first start, so the host counts them in local memory.
module ubft_rejoiner
  import ubft_pkg::*;
  import ubft_map_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    // Local memory: see `read_reply_t`. It is read only while we are `Booting`.
    output burst_t    burst_o,
    input  logic      burst_ready_i,
    input  logic      rvalid_i,
    input  restarts_t rdata_i,
    input  logic      rerror_i,

    // From ubft_executor.
    input logic      own_fence_i,  // for one cycle: it has executed a fence of ours
    input restarts_t fence_i,      // the count in that fence

    output life_e     life_o,
    output restarts_t restarts_o
);
  logic asked_q;  // the read has yet to be answered
  logic offered_q;  // and to be taken

  assign burst_o = '{valid: offered_q, address: RestartsLine, len: '0};

  always_ff @(posedge clk_i) begin
    if (life_o == Booting) begin
      asked_q <= !rvalid_i;
      if (burst_ready_i) offered_q <= 1'b0;
      if (!asked_q) offered_q <= 1'b1;
      if (rvalid_i && !rerror_i) begin
        restarts_o <= rdata_i;
        life_o     <= rdata_i == '0 ? FirstLife : Rejoining;
      end
    end else if (own_fence_i) begin
      // The fences of our earlier lives come by too, as we catch up.
      if (life_o == Rejoining && fence_i == restarts_o) life_o <= Rejoined;
    end

    if (!rst_ni) begin
      life_o <= Booting;
      {asked_q, offered_q} <= '0;
    end
  end

`ifndef SYNTHESIS
  rejoins : cover property (@(posedge clk_i) rst_ni && life_o == Rejoined);
`endif
endmodule
