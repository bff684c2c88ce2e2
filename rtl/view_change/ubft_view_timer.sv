// Says when the leader has taken too long: over a signed request, or over opening its view.
//
// View v has v + 1 times the host's timeout, and up to a quarter more.
module ubft_view_timer
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic    clk_i,
    input logic    rst_ni,
    input cycles_t timeout_i,

    input view_t view_i,
    input logic  active_i,
    input logic  kvstore_waits_i,  // which is no fault of the leader's

    input logic [Replicas-1:0]   waiting_i,
    input count_t [Replicas-1:0] executed_i,

    output logic expired_o
);
  localparam logic [2:0] Quarters = 5;

  view_t timed_view_q, laps_q;
  logic was_active_q, lap_over, changed;
  logic [Replicas-1:0] was_odd_q;
  logic [2:0] ages_q[Replicas];  // in quarters

  assign changed = view_i != timed_view_q || active_i != was_active_q;

  ubft_timer u_lap (
      .clk_i,
      .rst_ni,
      .limit_i  (timeout_i / 4),
      .clear_i  (lap_over || changed),
      .run_i    (!kvstore_waits_i || !active_i),
      .expired_o(lap_over)
  );

  always_ff @(posedge clk_i) begin
    timed_view_q <= view_i;
    was_active_q <= active_i;
    expired_o <= 1'b0;
    if (lap_over) laps_q <= laps_q == view_i ? '0 : laps_q + 1'b1;

    for (int origin = 0; origin < Replicas; origin++) begin
      was_odd_q[origin] <= executed_i[origin][0];
      if (ages_q[origin] == Quarters) expired_o <= 1'b1;
      else if (lap_over && laps_q == view_i) ages_q[origin] <= ages_q[origin] + 1'b1;
      if (active_i && (!waiting_i[origin] || executed_i[origin][0] != was_odd_q[origin])) begin
        ages_q[origin] <= '0;
      end
    end

    if (!rst_ni || changed) begin
      {laps_q, expired_o} <= '0;
      for (int origin = 0; origin < Replicas; origin++) ages_q[origin] <= '0;
    end
  end
endmodule
