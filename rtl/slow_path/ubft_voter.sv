// Answers the peers' questions with CERTIFY.
//
// A question of the leader's that reaches past what we have delivered is CTB's SIGNED, and one that
// opens a later view needs its NEW_VIEW. Both must pass the registers first.
module ubft_voter
  import ubft_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic    step_i,
    output op_t     op_o,
    output claim_t  claim_o,
    input  result_t result_i,
    output logic    wants_o,

    input replica_t     self_i,
    input replica_t     leader_i,
    input replica_set_t mail_i,

    input logic   locking_i,
    input view_t  view_i,
    input rank_t  certified_i,
    input count_t logged_i,
    input count_t delivered_i,
    input count_t validated_i,

    // For one cycle each, about `asked_o`.
    output logic  deliver_o,
    output logic  enter_o,
    output rank_t asked_o,

    output rank_t opened_o  // the last question of a new view that we signed
);
  typedef enum logic [3:0] {
    Start,
    Inspect,
    Recall,
    Sort,
    Compare,
    Check,
    Open,
    Pass,
    Passed,
    Sign,
    Send,
    Finish
  } state_e;

  state_e state_q;
  replica_t sender, asker_q;
  replica_set_t again_q;
  count_t length;
  logic has_mail, outranks_q, opens_q, in_view_q;

  assign wants_o = has_mail;
  assign claim_o = '{purpose: PurposeCertify, rank: asked_o, default: '0};
  assign length = count_t'(asked_o.length);

  ubft_inbox u_inbox (
      .clk_i,
      .rst_ni,
      .add_i  (mail_i | again_q),
      .take_i (step_i && state_q == Start),
      .ready_o(has_mail),
      .peer_o (sender)
  );

  function automatic logic needs_delivery();
    return ahead(length, delivered_i);
  endfunction

  function automatic logic is_too_early();
    if (needs_delivery()) return asker_q != leader_i || !locking_i || ahead(length, logged_i);
    return ahead(length, validated_i);
  endfunction

  function automatic op_t answer();
    return stamp(one_of(Answers, asker_q), Work, only(self_i));
  endfunction

  task automatic later();
    again_q <= only(asker_q);
    perform(Stop, Start);
  endtask

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    {again_q, deliver_o, enter_o} <= '0;

    // A wide comparison gets a cycle of its own, before the step that needs it.
    if (state_q == Inspect) outranks_q <= result_i.claim.rank > certified_i;

    if (step_i) begin
      unique case (state_q)
        Start: begin
          asker_q <= sender;
          if (has_mail) perform(load(Work, mail_slot(sender, Ask)), Inspect);
          else perform(Stop, Start);
        end
        Inspect: begin
          asked_o <= result_i.claim.rank;
          if (result_i.claim.purpose == PurposeCertify && outranks_q) begin
            perform(compare(Work, one_of(Answers, asker_q)), Recall);
          end else perform(Stop, Start);
        end
        Recall: begin
          in_view_q <= asked_o.view == certified_i.view &&
              are_near(asked_o.length, certified_i.length);
          opens_q <= asked_o.view > certified_i.view && asked_o.view >= view_i &&
              asked_o.view > opened_o.view && leader_of(Replicas, asked_o.view) == asker_q;
          if (result_i.ok) perform(Stop, Start);
          else perform(Next, Sort);
        end
        Sort:
        if (opens_q) perform(call(UnitViewChecker, asker_q), Open);
        else if (!in_view_q || is_too_early()) later();
        else perform(hash_log(length), Compare);

        Compare: perform(compare(Work, Digest), Check);
        Check:
        if (!result_i.same_hash) perform(Stop, Start);
        else if (needs_delivery()) perform(verify(Work, asker_q), Pass);
        else if (ahead(length, validated_i)) later();
        else perform(answer(), Sign);

        Open: begin
          enter_o <= result_i.ok;
          if (result_i.ok) perform(verify(Work, asker_q), Pass);
          else perform(Stop, Start);
        end
        Pass:
        if (result_i.ok) perform(call(UnitRegisters, asker_q), Passed);
        else perform(Stop, Start);
        Passed:
        if (!result_i.ok) perform(Stop, Start);
        else if (opens_q) begin
          opened_o <= asked_o;
          perform(answer(), Sign);
        end else begin
          deliver_o <= 1'b1;
          later();
        end

        Sign: perform(sign(one_of(Answers, asker_q)), Send);
        Send: perform(send(one_of(Answers, asker_q), only(asker_q)), Finish);
        default: perform(Stop, Start);
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      {opened_o, again_q, deliver_o, enter_o} <= '0;
    end
  end
endmodule
