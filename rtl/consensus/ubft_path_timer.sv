// Says when this replica is stuck, and wants the slow path (R15).
module ubft_path_timer
  import ubft_pkg::*;
(
    input logic    clk_i,
    input logic    rst_ni,
    input cycles_t timeout_i,
    input logic    at_once_i,  // the fast path cannot help, so there is no need to wait

    // Slots.
    input count_t locked_i,
    input count_t decided_i,
    input count_t executed_i,
    input logic   decided_fast_i,  // for one cycle: the fast path has decided one
    input logic   peer_behind_i,   // some peer has not promised all that we have decided

    // Our own batches.
    input count_t own_stored_i,
    input count_t own_executed_i,

    output logic slow_o
);
  count_t was_decided_q, was_executed_q;
  logic slots_wait_q, batches_wait_q;  // there are some, and none has just moved on
  logic slots_late, batches_late, lap_over;
  logic [2:0] laps_q;  // that our batches have waited

  assign batches_late = laps_q == 3'd4;

  ubft_timer u_slots (
      .clk_i,
      .rst_ni,
      .limit_i  (timeout_i),
      .clear_i  (!slots_wait_q),
      .expired_o(slots_late)
  );

  ubft_lap_timer u_batches (
      .clk_i,
      .rst_ni,
      .timeout_i,
      .clear_i   (!batches_wait_q || batches_late),
      .decided_i,
      .executed_i,
      .lap_over_o(lap_over)
  );

  always_ff @(posedge clk_i) begin
    was_decided_q  <= decided_i;
    was_executed_q <= own_executed_i;
    slots_wait_q   <= locked_i != decided_i && decided_i == was_decided_q;
    batches_wait_q <= own_stored_i != own_executed_i && own_executed_i == was_executed_q;

    if (!batches_wait_q) laps_q <= '0;
    else if (lap_over) laps_q <= laps_q + 1'b1;

    // Once no peer is behind, go back if the fast path works or has nothing left to decide.
    if (!peer_behind_i && (decided_fast_i || locked_i == decided_i)) slow_o <= 1'b0;
    if (slots_late || batches_late || at_once_i) slow_o <= 1'b1;

    if (!rst_ni) {slots_wait_q, batches_wait_q, laps_q, slow_o} <= '0;
  end

`ifndef SYNTHESIS
  returns_to_the_fast_path :
  cover property (@(posedge clk_i) rst_ni && slow_o && decided_fast_i && !peer_behind_i);
`endif
endmodule
