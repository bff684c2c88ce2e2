// The leader's part: puts each echoed or signed batch into the next slot, serving origins in turn.
//
// `prepare_valid_o` lasts one cycle and has no ready; `room_i` must reflect it by the next.
// A new leader starts each origin at the first batch that it has not executed.
module ubft_proposer
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic  clk_i,
    input logic  rst_ni,
    input logic  leading_i,
    input view_t view_i,

    input count_t [Replicas-1:0] executed_i,
    input count_t [Replicas-1:0] echoed_i,
    input count_t [Replicas-1:0] signed_i,
    input logic                  room_i,

    output logic     fetch_o,
    output replica_t fetch_origin_o,
    output count_t   fetch_serial_o,
    output logic     fetch_signed_o,
    input  batch_t   batch_i,

    output logic       prepare_valid_o,
    output broadcast_t prepare_o
);
  count_t proposed_q[Replicas];
  logic [Replicas-1:0] passed, echoed, waiting, echoed_q;
  logic [$clog2(Replicas)-1:0] origin;
  logic pick;

  for (genvar i = 0; i < Replicas; i++) begin : gen_waiting
    assign passed[i]  = ahead(executed_i[i], proposed_q[i]);
    assign echoed[i]  = ahead(echoed_i[i], proposed_q[i]);
    assign waiting[i] = !passed[i] && (echoed[i] || ahead(signed_i[i], proposed_q[i]));
  end

  assign pick = leading_i && waiting != '0 && room_i && !fetch_o && !prepare_valid_o;

  ubft_round_robin #(
      .Width(Replicas)
  ) u_turns (
      .clk_i,
      .rst_ni,
      .requests_i(waiting),
      .pick_i    (pick),
      .grant_o   (origin)
  );

  assign fetch_origin_o = replica_t'(origin);
  assign fetch_serial_o = proposed_q[origin];
  assign fetch_signed_o = !echoed_q[origin];
  assign prepare_o = '{topic: TopicPrepare, view: view_i, batch: batch_i};

  always_ff @(posedge clk_i) begin
    fetch_o         <= rst_ni && pick;
    prepare_valid_o <= rst_ni && fetch_o;
    echoed_q        <= echoed;
    for (int i = 0; i < Replicas; i++) begin
      if (!rst_ni || !leading_i || passed[i]) proposed_q[i] <= executed_i[i];
    end
    if (rst_ni && fetch_o) proposed_q[origin] <= fetch_serial_o + 1;
  end

`ifndef SYNTHESIS
  waits_for_a_slot :
  cover property (@(posedge clk_i) rst_ni && leading_i && waiting != '0 && !room_i);
  proposes_a_signed_batch : cover property (@(posedge clk_i) rst_ni && fetch_o && fetch_signed_o);
`endif
endmodule
