// Times the peers in laps, without holding our own kvstore's delays against them (R15, R38).
//
// A lap is a quarter of `timeout_i`, and then lasts until the kvstore has taken what was decided by
// that time. Later decisions do not lengthen it, so a leader cannot stop it by keeping us busy.
module ubft_lap_timer
  import ubft_pkg::*;
(
    input logic    clk_i,
    input logic    rst_ni,
    input cycles_t timeout_i,
    input logic    clear_i,    // starts the lap again

    input count_t decided_i,
    input count_t executed_i,

    output logic lap_over_o  // for one cycle
);
  logic time_is_up;
  count_t due_q;  // the lap ends once the slots below this are executed

  ubft_timer u_quarter (
      .clk_i,
      .rst_ni,
      .limit_i  (timeout_i / 4),
      .clear_i  (clear_i || lap_over_o),
      .expired_o(time_is_up)
  );

  always_ff @(posedge clk_i) begin
    lap_over_o <= 1'b0;
    if (!time_is_up) due_q <= decided_i;
    else if (!clear_i && !lap_over_o) lap_over_o <= !ahead(due_q, executed_i);

    if (!rst_ni) lap_over_o <= 1'b0;
  end

`ifndef SYNTHESIS
  waits_for_the_kvstore :
  cover property (@(posedge clk_i) rst_ni && time_is_up && ahead(due_q, executed_i));
`endif
endmodule
