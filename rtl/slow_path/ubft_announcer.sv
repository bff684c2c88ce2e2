// Our own control messages: COMMIT for each certificate that our model allows, and SEAL_VIEW once
// our promise is paid. Each waits until a quorum has signed the model before it.
module ubft_announcer
  import ubft_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
(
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

    input view_t  view_i,
    input rank_t  certified_i,
    input view_t  debt_view_i,
    input count_t debt_i,

    output rank_t committed_o,
    output logic  summarised_o  // for one cycle: `Model` has become a summary
);
  typedef enum logic [3:0] {
    Start,
    Prove,
    Stamp,
    Sign,
    SendSummary,
    SendProof,
    SendModel,
    Count,
    Finish
  } state_e;

  state_e state_q;
  length_t id_q;
  view_t view_q;
  replica_t sender;
  logic has_mail, gathering_q, commits_q, seals_q, due;

  assign due = !gathering_q && (commits_q || seals_q);
  assign wants_o = due || has_mail;

  ubft_inbox u_inbox (
      .clk_i,
      .rst_ni,
      .add_i  (mail_i),
      .take_i (step_i && state_q == Start && !due),
      .ready_o(has_mail),
      .peer_o (sender)
  );

  function automatic logic is_paid();
    return committed_o.view > debt_view_i ||
        (committed_o.view == debt_view_i && !ahead(debt_i, count_t'(committed_o.length)));
  endfunction

  assign claim_o = '{
          purpose: PurposeModel,
          subject: 4'(self_i),
          model_view: view_q,
          id: id_q,
          rank: committed_o
      };

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    summarised_o <= 1'b0;
    commits_q    <= certified_i > committed_o && certified_i.view >= view_q;
    seals_q      <= view_i > view_q && is_paid();
    if (step_i) begin
      unique case (state_q)
        Start:
        if (due) begin
          id_q        <= id_q + 1'b1;
          gathering_q <= 1'b1;
          view_q      <= commits_q ? certified_i.view : view_i;
          if (commits_q) committed_o <= certified_i;
          perform(copy(Summary, Model), commits_q ? Prove : Stamp);
        end else if (has_mail && gathering_q) begin
          perform(tally(Model, sender, one_of(Witnesses, self_i)), Count);
        end else perform(Stop, Start);
        Prove: perform(copy(Proof, Certificate), Stamp);
        Stamp: perform(stamp(Model, Proof, only(self_i)), Sign);
        Sign: perform(sign(Model), SendSummary);
        SendSummary: perform(send(Summary), SendProof);
        SendProof: perform(send(Proof), SendModel);
        SendModel: perform(send(Model), Finish);
        Count: begin
          summarised_o <= result_i.ok;
          gathering_q  <= !result_i.ok;
          perform(Next, result_i.ok ? SendModel : Finish);
        end
        default: perform(Stop, Start);
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      committed_o <= genesis(first_i);
      {id_q, view_q, gathering_q, commits_q, seals_q, summarised_o} <= '0;
    end
  end
endmodule
