// Says when the leader has taken too long over a signed request, or over opening its view (R38).
//
// One timer runs laps of a quarter of the host's timeout. `patience_q` + 1 laps are a quarter of
// ours, and age every origin by one. The first quarter may be cut short, so we wait for five.
module ubft_view_timer
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic    clk_i,
    input logic    rst_ni,
    input cycles_t timeout_i,

    input view_t view_i,   // the latest view that we know of
    input logic  active_i, // it has a certificate

    // Slots.
    input count_t decided_i,
    input count_t executed_i,

    // By origin.
    input logic   [Replicas-1:0] waiting_i,  // a signed request has yet to be executed
    input count_t [Replicas-1:0] serials_i,  // of the next batch to execute

    output logic expired_o
);
  localparam logic [2:0] Quarters = 5;

  view_t timed_view_q, laps_q, patience_q;
  logic was_active_q, lap_over, quarter_over, changed;
  logic [3:0] calm_q;  // quarters in a row in which nothing has grown old
  logic [Replicas-1:0] was_odd_q;  // the lowest bit of `serials_i`, to see it move
  logic [Replicas-1:0][2:0] ages_q;  // of each origin's request, in quarters

  assign changed = view_i != timed_view_q || active_i != was_active_q;
  assign quarter_over = lap_over && laps_q == patience_q;

  // Opening a view needs nothing from the kvstore, so then we do not wait for it.
  ubft_lap_timer u_lap (
      .clk_i,
      .rst_ni,
      .timeout_i,
      .clear_i   (changed),
      .decided_i (active_i ? decided_i : executed_i),
      .executed_i,
      .lap_over_o(lap_over)
  );

  always_ff @(posedge clk_i) begin
    timed_view_q <= view_i;
    was_active_q <= active_i;
    expired_o <= 1'b0;
    if (lap_over) laps_q <= quarter_over ? '0 : laps_q + 1'b1;

    // R38: the timeout grows with each change of view, and shrinks again after 16 calm quarters.
    // Its floor rises slowly, or a timeout that is just too short could use up all the views.
    if (view_i != timed_view_q) patience_q <= patience_q + 1'b1;
    else if (quarter_over && patience_q > view_i / 64) begin
      calm_q <= active_i && ages_q == '0 ? calm_q + 1'b1 : '0;
      if (calm_q == '1 && ages_q == '0) patience_q <= patience_q - 1'b1;
    end

    for (int origin = 0; origin < Replicas; origin++) was_odd_q[origin] <= serials_i[origin][0];

    if (lap_over || ages_q != '0) begin
      for (int origin = 0; origin < Replicas; origin++) begin
        if (ages_q[origin] == Quarters) expired_o <= 1'b1;
        else if (quarter_over) ages_q[origin] <= ages_q[origin] + 1'b1;
        // Once the view is open, an origin ages only while its request waits and does not move.
        if (active_i && (!waiting_i[origin] || serials_i[origin][0] != was_odd_q[origin])) begin
          ages_q[origin] <= '0;
        end
      end
    end

    if (changed) {laps_q, ages_q, calm_q, expired_o} <= '0;

    if (!rst_ni) {laps_q, ages_q, calm_q, patience_q, expired_o} <= '0;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && lap_over && !changed) begin
      // R38: past this, a quarter would last until `laps_q` wraps.
      quarter_ends : assert (laps_q <= patience_q);
      patience_grows_only_with_the_view : assert (patience_q <= view_i);
    end

  timeout_shrinks :
  cover property (@(posedge clk_i) rst_ni && quarter_over && calm_q == '1 && ages_q == '0);
`endif
endmodule
