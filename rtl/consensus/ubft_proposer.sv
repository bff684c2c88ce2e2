// The leader's part (R3): puts each echoed or signed batch into the next slot, serving the origins
// in turn.
module ubft_proposer
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic  clk_i,
    input logic  rst_ni,
    input logic  leading_i,  // we lead the log view, and may lock
    input view_t view_i,
    input logic  room_i,     // for one more slot

    // By origin. Each count is the first serial that has not got so far.
    input count_t [Replicas-1:0] executed_i,
    input count_t [Replicas-1:0] echoed_i,
    input count_t [Replicas-1:0] signed_i,

    // The request pool, which answers in the next cycle.
    output batch_read_t fetch_o,
    input  batch_t      batch_i,

    // It lasts one cycle and has no ready, so `room_i` must reflect it by the next.
    output logic       prepare_valid_o,
    output broadcast_t prepare_o
);
  count_t [Replicas-1:0] proposed_q;  // each origin's next serial to propose
  logic [Replicas-1:0] passed;  // that batch was executed without our proposing it
  logic [Replicas-1:0] echoed, waiting, echoed_q;
  logic [$clog2(Replicas)-1:0] origin;
  logic pick, fetching_q;

  always_comb begin
    {passed, echoed, waiting, pick} = '0;
    if (leading_i) begin
      for (int i = 0; i < Replicas; i++) begin
        passed[i]  = ahead(executed_i[i], proposed_q[i]);
        echoed[i]  = ahead(echoed_i[i], proposed_q[i]);
        waiting[i] = !passed[i] && (echoed[i] || ahead(signed_i[i], proposed_q[i]));
      end
      // R13: `room_i` is low while the next slot is outside the windows.
      pick = waiting != '0 && room_i && !fetching_q && !prepare_valid_o;
    end
  end

  ubft_round_robin #(
      .Width(Replicas)
  ) u_turns (
      .clk_i,
      .rst_ni,
      .requests_i(waiting),
      .pick_i    (pick),
      .grant_o   (origin)
  );

  assign fetch_o = '{
          valid: fetching_q,
          is_signed: !echoed_q[origin],
          origin: replica_t'(origin),
          serial: proposed_q[origin]
      };
  assign prepare_o = '{topic: TopicPrepare, view: view_i, batch: batch_i};

  always_ff @(posedge clk_i) begin
    // R45: a new leader starts each origin at the first batch that it has not executed.
    if (!leading_i) proposed_q <= executed_i;
    else if (passed != '0) begin
      for (int i = 0; i < Replicas; i++) if (passed[i]) proposed_q[i] <= executed_i[i];
    end
    if (fetching_q) proposed_q[origin] <= proposed_q[origin] + 1;
    prepare_valid_o <= fetching_q;
    fetching_q      <= pick;
    echoed_q        <= echoed;

    if (!rst_ni) begin
      {fetching_q, prepare_valid_o} <= '0;
      proposed_q <= executed_i;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni) begin
      if (fetching_q) begin
        // R3, R16
        proposes_only_what_is_echoed_or_signed :
        assert (ahead(fetch_o.is_signed ? signed_i[origin] : echoed_i[origin], fetch_o.serial));
      end
      if (prepare_valid_o) begin
        // R3
        proposes_in_the_origins_order :
        assert (batch_i.origin == 4'(origin) && batch_i.serial + 1 == proposed_q[origin]);
      end
    end

  waits_for_a_slot :
  cover property (@(posedge clk_i) rst_ni && leading_i && waiting != '0 && !room_i);
  proposes_a_signed_batch :
  cover property (@(posedge clk_i) rst_ni && fetch_o.valid && fetch_o.is_signed);
`endif
endmodule
