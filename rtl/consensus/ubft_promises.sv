// WILL_CERTIFY and WILL_COMMIT, as counts of slots.
//
// We promise to certify what is validated, promise to commit what all will certify, and decide
// what all will commit. `versions_o` counts the changes of `promises_o`, which are at least
// `GapCycles` apart: under load one write then covers several slots.
module ubft_promises
  import ubft_pkg::*;
#(
    parameter int Replicas  = 3,
    parameter int GapCycles = 1
) (
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t self_i,
    input view_t    view_i,

    input  count_t validated_i,
    output count_t decided_o,

    input logic      received_i,
    input replica_t  received_sender_i,
    input promises_t received_promises_i,

    output promises_t    promises_o,
    output count_t       versions_o,
    output replica_set_t peers_o
);
  count_t will_certify_q[Replicas], will_commit_q[Replicas];
  count_t will_commit;
  logic [$clog2(GapCycles+1)-1:0] gap_q;

  always_ff @(posedge clk_i) begin
    peers_o <= all_but(Replicas, self_i, self_i);

    if (!rst_ni) begin
      for (int peer = 0; peer < Replicas; peer++) begin
        will_certify_q[peer] <= first_i;
        will_commit_q[peer]  <= first_i;
      end
    end else if (received_i && received_promises_i.view == view_i) begin
      will_certify_q[int'(received_sender_i)] <= received_promises_i.will_certify;
      will_commit_q[int'(received_sender_i)]  <= received_promises_i.will_commit;
    end
  end

  ubft_unanimity #(
      .Replicas(Replicas)
  ) u_will_commit (
      .clk_i,
      .rst_ni,
      .first_i,
      .own_i   (validated_i),
      .voters_i(peers_o),
      .votes_i (will_certify_q),
      .count_o (will_commit)
  );

  ubft_unanimity #(
      .Replicas(Replicas)
  ) u_decided (
      .clk_i,
      .rst_ni,
      .first_i,
      .own_i   (will_commit),
      .voters_i(peers_o),
      .votes_i (will_commit_q),
      .count_o (decided_o)
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      promises_o <= '{view: view_i, will_commit: first_i, will_certify: first_i};
      versions_o <= first_i;
      gap_q      <= '0;
    end else if (gap_q != '0) begin
      gap_q <= gap_q - 1'b1;
    end else if (promises_o.will_certify != validated_i || promises_o.will_commit != will_commit) begin
      promises_o <= '{view: view_i, will_commit: will_commit, will_certify: validated_i};
      versions_o <= versions_o + 1;
      gap_q      <= $bits(gap_q)'(GapCycles - 1);
    end
  end

`ifndef SYNTHESIS
  promise_outruns_its_prepare :
  cover property (@(posedge clk_i) rst_ni && ahead(will_certify_q[0], validated_i));
  covers_several_slots :
  cover property (@(posedge clk_i) rst_ni && gap_q == '0 &&
                  ahead(validated_i, promises_o.will_certify + 1));
`endif
endmodule
