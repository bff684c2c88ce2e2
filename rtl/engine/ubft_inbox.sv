// The replicas whose records a unit has yet to look at. They take turns.
//
// `peer_o` is one of them whenever `ready_o` is high. A replica that is added while it is taken
// stays.
module ubft_inbox
  import ubft_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  replica_set_t add_i,
    input  logic         take_i,
    output logic         ready_o,
    output replica_t     peer_o
);
  replica_set_t waiting_q;

  assign ready_o = waiting_q[peer_o];

  always_ff @(posedge clk_i) begin
    if (add_i != '0 || waiting_q != '0) begin
      waiting_q <= waiting_q & ~(take_i ? only(peer_o) : '0) | add_i;
      if (take_i || !ready_o) peer_o <= next_of(waiting_q, peer_o);
    end
    if (!rst_ni) {waiting_q, peer_o} <= '0;
  end
endmodule
