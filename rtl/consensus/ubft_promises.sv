// The two promises, WILL_CERTIFY and WILL_COMMIT, and the decisions that follow from them.
//
// Each promise is a count of slots, and travels in our cell. Two versions of the cell are at least
// `GapCycles` apart, so that under load one write covers several slots.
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

    // From the slow path: see `settled_t`. The view changes only with a restart.
    input view_t  view_i,
    input logic   promising_i,
    input logic   restart_i,
    input count_t certified_i,
    input count_t committed_i,

    input  count_t validated_i,
    input  count_t logged_i,        // validated, and in the log
    input  logic   may_decide_i,    // the fast path may decide
    output count_t decided_o,
    output logic   decided_fast_o,  // it has just decided the slot before `decided_o`

    // The most that we have promised to commit, whether or not a cell has said so yet.
    output view_t  debt_view_o,
    output count_t debt_o,

    // A peer's cell.
    input  logic         received_i,
    input  replica_t     received_sender_i,
    input  promises_t    received_promises_i,
    output replica_set_t behind_o,   // peers that have not promised all that we have decided
    output logic         reneged_o,  // one of those has taken back a promise: see `progress_t`

    // Our cell.
    input  logic      news_i,      // something else in it has changed
    output promises_t promises_o,
    output count_t    versions_o   // counts its versions
);
  // Each peer's latest promises.
  count_t [Replicas-1:0] will_certify_q, will_commit_q;
  view_t [Replicas-1:0] view_q;
  replica_set_t peers_q, elsewhere_q;  // the second are those whose view is not ours

  count_t will_commit, was_decided_q;
  logic voting, was_promising_q, was_certified_q, news_q;
  logic received_q;  // a peer's promises have just changed
  logic [$clog2(GapCycles+1)-1:0] gap_q;

  // R9, R14: promises count only while we are active, and all are of our view.
  assign voting = promising_i && elsewhere_q == '0;
  assign decided_fast_o = decided_o != was_decided_q && !was_certified_q;

  always_ff @(posedge clk_i) begin
    // Each peer's standing changes only with its promises, our view or our decisions.
    if (received_q || restart_i || decided_o != was_decided_q) begin
      automatic logic is_uncertified = ahead(decided_o, certified_i);
      reneged_o <= 1'b0;
      for (int peer = 0; peer < Replicas; peer++) begin
        elsewhere_q[peer] <= peers_q[peer] && view_q[peer] != view_i;
        behind_o[peer] <= peers_q[peer] &&
            (view_q[peer] < view_i || ahead(decided_o, will_commit_q[peer]));
        if (peers_q[peer] && is_uncertified && ahead(decided_o, will_commit_q[peer])) begin
          reneged_o <= 1'b1;
        end
        if (is_far_behind(will_commit_q[peer][31:29], decided_o[31:29])) begin
          will_certify_q[peer][31:29] <= decided_o[31:29] - 1'b1;
          will_commit_q[peer][31:29]  <= decided_o[31:29] - 1'b1;
        end
      end
    end

    received_q <= received_i;
    was_decided_q <= decided_o;
    was_certified_q <= ahead(certified_i, decided_o);
    // R40: the debt outlives its view. `will_commit` may rise once more as we stop promising.
    if (promising_i || was_promising_q) {debt_view_o, debt_o} <= {view_i, will_commit};
    was_promising_q <= promising_i;

    if (received_i) begin
      will_certify_q[int'(received_sender_i)] <= received_promises_i.will_certify;
      will_commit_q[int'(received_sender_i)] <= received_promises_i.will_commit;
      view_q[int'(received_sender_i)] <= received_promises_i.view;
      if (received_promises_i.view != view_i) elsewhere_q[received_sender_i] <= 1'b1;
    end

    if (!rst_ni) begin
      {elsewhere_q, behind_o, reneged_o, debt_view_o} <= '0;
      peers_q <= peers_of(Replicas, self_i);
      received_q <= 1'b1;
      debt_o <= first_i;
      will_certify_q <= {Replicas{first_i}};
      will_commit_q <= {Replicas{first_i}};
      view_q <= '0;
    end
  end

  // R8: we will commit what we have logged and all will certify. R21: and what is certified.
  ubft_unanimity #(
      .Replicas(Replicas)
  ) u_will_commit (
      .clk_i,
      .rst_ni,
      .first_i,
      .floor_i (certified_i),
      .restart_i,
      .enable_i(voting),
      .own_i   (logged_i),
      .voters_i(peers_q),
      .votes_i (will_certify_q),
      .count_o (will_commit)
  );

  // R9: we decide what all will commit. R24: and what the slow path has decided.
  ubft_unanimity #(
      .Replicas(Replicas)
  ) u_decided (
      .clk_i,
      .rst_ni,
      .first_i,
      .floor_i  (committed_i),
      .restart_i(1'b0),
      .enable_i (voting && may_decide_i),
      .own_i    (will_commit),
      .voters_i (peers_q),
      .votes_i  (will_commit_q),
      .count_o  (decided_o)
  );

  function automatic logic has_more_to_promise();
    logic same = promises_o.view == view_i && is_level(promises_o.will_commit, will_commit) &&
        is_level(promises_o.will_certify, validated_i);
    return promising_i && !same;
  endfunction

  always_ff @(posedge clk_i) begin
    if (gap_q != '0) begin
      gap_q <= gap_q - 1'b1;
    end else if (news_q || has_more_to_promise()) begin
      // R7: we will certify what we have validated.
      if (promising_i) begin
        promises_o <= '{view: view_i, will_commit: will_commit, will_certify: validated_i};
      end
      news_q     <= 1'b0;
      versions_o <= versions_o + 1;
      gap_q      <= $bits(gap_q)'(GapCycles - 1);
    end
    if (news_i) news_q <= 1'b1;

    if (!rst_ni) begin
      promises_o <= '{view: '0, will_commit: first_i, will_certify: first_i};
      news_q     <= 1'b0;
      versions_o <= first_i;
      gap_q      <= '0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni) begin
      if (restart_i) begin
        // R21
        restarts_only_while_frozen : assert (!promising_i);
      end
      if (decided_fast_o) begin
        // R9
        decides_only_what_it_will_commit : assert (!ahead(decided_o, will_commit));
      end
      // A new version of the cell has just been made.
      if (int'(gap_q) == GapCycles - 1 && was_promising_q) begin
        // R8
        will_commit_only_what_it_will_certify :
        assert (!ahead(promises_o.will_commit, promises_o.will_certify) ||
                !ahead(promises_o.will_commit, certified_i));
        // R40
        debt_covers_the_promise :
        assert (debt_view_o == promises_o.view && !ahead(promises_o.will_commit, debt_o));
      end
    end

  promise_outruns_its_prepare :
  cover property (@(posedge clk_i) rst_ni && ahead(will_certify_q[0], validated_i));
  covers_several_slots :
  cover property (@(posedge clk_i) rst_ni && gap_q == '0 &&
                  ahead(validated_i, promises_o.will_certify + 1));
`endif
endmodule
