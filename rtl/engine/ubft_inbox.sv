// The replicas whose records a unit has yet to look at. They take turns.
//
// A unit takes a replica at the start of its turn. If it cannot deal with that replica's record
// yet, it puts the replica back. A replica that is added in the cycle in which it is taken stays.
module ubft_inbox
  import ubft_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input replica_set_t add_i,

    output logic     ready_o,  // `next_o` is waiting
    output replica_t next_o,
    input  logic     take_i,

    output replica_t taken_o,    // `next_o` as it was at the last `take_i`
    input  logic     put_back_i  // adds `taken_o` again
);
  replica_set_t waiting_q;

  assign ready_o = waiting_q[next_o];

  always_ff @(posedge clk_i) begin
    if (add_i != '0 || put_back_i || waiting_q != '0) begin
      waiting_q <= waiting_q & ~(take_i ? only(next_o) : '0) | add_i |
          (put_back_i ? only(taken_o) : '0);
      if (take_i || !ready_o) next_o <= next_of(waiting_q, next_o);
      if (take_i) taken_o <= next_o;
    end

    if (!rst_ni) {waiting_q, next_o} <= '0;
  end
endmodule
