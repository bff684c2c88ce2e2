// The leader's part: puts each echoed batch into the next slot, serving origins in turn.
//
// `prepare_valid_o` lasts one cycle and has no ready; `room_i` must reflect it by the next.
module ubft_proposer
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic   clk_i,
    input logic   rst_ni,
    input count_t first_i,
    input logic   leading_i,
    input view_t  view_i,

    input count_t echoed_i[Replicas],
    input logic   room_i,

    output logic     fetch_o,
    output replica_t fetch_origin_o,
    output count_t   fetch_serial_o,
    input  batch_t   batch_i,

    output logic       prepare_valid_o,
    output broadcast_t prepare_o
);
  count_t proposed_q[Replicas];
  logic [Replicas-1:0] waiting;
  logic [$clog2(Replicas)-1:0] origin;
  logic pick;

  for (genvar i = 0; i < Replicas; i++) begin : gen_waiting
    assign waiting[i] = proposed_q[i] != echoed_i[i];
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
  assign prepare_o = '{topic: TopicPrepare, view: view_i, batch: batch_i};

  always_ff @(posedge clk_i) begin
    fetch_o         <= rst_ni && pick;
    prepare_valid_o <= rst_ni && fetch_o;
    if (!rst_ni) for (int i = 0; i < Replicas; i++) proposed_q[i] <= first_i;
    else if (fetch_o) proposed_q[origin] <= fetch_serial_o + 1;
  end

`ifndef SYNTHESIS
  waits_for_a_slot :
  cover property (@(posedge clk_i) rst_ni && leading_i && waiting != '0 && !room_i);
`endif
endmodule
