// Keeps a model of each peer from its control messages, and signs each model that it delivers.
//
// The model is the peer's record among `Witnesses`. A summary replaces it without more ado.
module ubft_listener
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
    input count_t       first_i,
    input replica_set_t mail_i,

    output rank_t        committed_o[Replicas],
    output replica_set_t ignored_o
);
  typedef enum logic [4:0] {
    Start,
    Inspect,
    Recall,
    Signed,
    InspectGap,
    Repair,
    Compare,
    Rule,
    InspectProof,
    MatchProof,
    KnowProof,
    VerifyProof,
    Pass,
    Adopt,
    Sign,
    Send,
    Finish
  } state_e;

  state_e state_q;
  replica_t sender, peer_q;
  claim_t next_q, last_q;
  logic has_mail, is_summary_q, is_newer_q, follows_q, commits_q, seals_q, proves_q;
  place_t model;

  assign wants_o = has_mail;
  assign claim_o = next_q;
  assign model = one_of(Witnesses, peer_q);

  ubft_inbox u_inbox (
      .clk_i,
      .rst_ni,
      .add_i  (mail_i & ~ignored_o),
      .take_i (step_i && state_q == Start),
      .ready_o(has_mail),
      .peer_o (sender)
  );

  function automatic logic is_commit();
    return next_q.rank > last_q.rank && next_q.rank.view >= last_q.model_view &&
        next_q.model_view == next_q.rank.view;
  endfunction

  function automatic logic is_seal();
    return next_q.rank == last_q.rank && result_i.same_hash &&
        next_q.model_view > last_q.model_view;
  endfunction

  task automatic perform_if(logic holds, op_t op, state_e then);
    if (holds) perform(op, then);
    else perform(Stop, Start);
  endtask

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    // Wide comparisons get a cycle of their own, before the step that needs them.
    if (state_q != Start) begin
      is_newer_q <= next_q.id > result_i.claim.id;
      follows_q <= next_q.id == result_i.claim.id + 1'b1;
      proves_q <= result_i.claim.purpose == PurposeCertify && result_i.claim.rank == next_q.rank;
      {commits_q, seals_q} <= {is_commit(), is_seal()};
    end

    if (step_i) begin
      unique case (state_q)
        Start: begin
          peer_q <= sender;
          perform_if(has_mail, load(Work, mail_slot(sender, Model)), Inspect);
        end
        Inspect: begin
          next_q       <= result_i.claim;
          is_summary_q <= is_quorum(Replicas, result_i.signers);
          perform_if(is_model_of(result_i.claim, peer_q), peek(model), Recall);
        end
        Recall: begin
          last_q <= result_i.claim;
          if (result_i.claim.purpose == PurposeNone) last_q.rank <= genesis(first_i);
          if (is_summary_q) perform_if(is_newer_q, verify_quorum(Work), Adopt);
          else perform_if(is_newer_q, verify(Work, peer_q), Signed);
        end
        Signed:
        if (next_q.id == last_q.id + 1'b1) perform_if(result_i.ok, Next, Compare);
        else perform_if(result_i.ok, load(Other, mail_slot(peer_q, Summary)), InspectGap);
        InspectGap: begin
          last_q <= result_i.claim;
          perform_if(is_model_of(result_i.claim, peer_q) &&
              follows_q, verify_quorum(Other), Repair);
        end
        Repair: begin
          if (result_i.ok) committed_o[int'(peer_q)] <= last_q.rank;
          perform_if(result_i.ok, copy(model, Other), Compare);
        end

        Compare: perform(compare(Work, model), Rule);
        Rule:
        if (commits_q) perform(load(Other, mail_slot(peer_q, Proof)), InspectProof);
        else begin
          if (!seals_q) ignored_o[peer_q] <= 1'b1;
          perform_if(seals_q, call(UnitRegisters, peer_q), Adopt);
        end
        InspectProof:
        perform_if(proves_q, compare(Work, Other), MatchProof);
        MatchProof: perform_if(result_i.same_hash, compare(Certificate, Other), KnowProof);
        KnowProof: perform(Next, result_i.ok ? Pass : VerifyProof);
        VerifyProof: perform(verify_quorum(Other), Pass);
        Pass: perform_if(result_i.ok, call(UnitRegisters, peer_q), Adopt);

        Adopt: begin
          if (result_i.ok) committed_o[int'(peer_q)] <= next_q.rank;
          if (is_summary_q) perform_if(result_i.ok, copy(model, Work), Finish);
          else perform_if(result_i.ok, stamp(model, Work, only(self_i)), Sign);
        end
        Sign: perform(sign(model), Send);
        Send: perform(send(model, only(peer_q)), Finish);
        default: perform(Stop, Start);
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      ignored_o <= '0;
      for (int peer = 0; peer < Replicas; peer++) committed_o[peer] <= genesis(first_i);
    end
  end

`ifndef SYNTHESIS
  repairs_a_gap :
  cover property (@(posedge clk_i) rst_ni && step_i && state_q == Repair && result_i.ok);
`endif
endmodule
