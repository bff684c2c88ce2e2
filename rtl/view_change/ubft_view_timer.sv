// Says when the leader has taken too long over a signed request, or over opening its view (R38).
//
// View v has v + 1 times the host's timeout. One timer runs laps of a quarter of the host's
// timeout, and v + 1 laps age every origin by a quarter. The first quarter may be cut short, so we
// wait for five.
module ubft_view_timer
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic    clk_i,
    input logic    rst_ni,
    input cycles_t timeout_i,

    input view_t view_i,          // the latest view that we know of
    input logic  active_i,        // it has a certificate
    input logic  kvstore_waits_i, // decisions wait for our kvstore, which is not the leader's fault

    // By origin.
    input logic   [Replicas-1:0] waiting_i,   // a signed request has yet to be executed
    input count_t [Replicas-1:0] executed_i,  // counts its batches

    output logic expired_o
);
  localparam logic [2:0] Quarters = 5;

  view_t timed_view_q, laps_q;
  logic was_active_q, lap_over, changed;
  logic [Replicas-1:0] was_odd_q;  // the lowest bit of `executed_i`, to see it move
  logic [Replicas-1:0][2:0] ages_q;  // of each origin's request, in quarters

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

    for (int origin = 0; origin < Replicas; origin++) was_odd_q[origin] <= executed_i[origin][0];

    if (lap_over || ages_q != '0) begin
      for (int origin = 0; origin < Replicas; origin++) begin
        if (ages_q[origin] == Quarters) expired_o <= 1'b1;
        else if (lap_over && laps_q == view_i) ages_q[origin] <= ages_q[origin] + 1'b1;
        // Once the view is open, an origin ages only while its request waits and does not move.
        if (active_i && (!waiting_i[origin] || executed_i[origin][0] != was_odd_q[origin])) begin
          ages_q[origin] <= '0;
        end
      end
    end

    if (changed) {laps_q, ages_q, expired_o} <= '0;

    if (!rst_ni) {laps_q, ages_q, expired_o} <= '0;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && lap_over && !changed) begin
      // R38: past this, a quarter would last until `laps_q` wraps.
      quarter_has_a_lap_per_view : assert (laps_q <= view_i);
    end
`endif
endmodule
