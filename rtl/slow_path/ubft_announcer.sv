// Sends our control messages, COMMIT and SEAL_VIEW, and gathers signatures on them (R28).
//
// A message is our new model, signed. It goes with the summary of the model before it, so the next
// message must wait until a quorum has signed this one.
module ubft_announcer
  import ubft_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
(
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t self_i,
    input logic     restarted_i,

    // The engine: see ubft_op_pkg.
    output logic    wants_o,
    input  logic    step_i,
    output op_t     op_o,
    output claim_t  claim_o,
    input  result_t result_i,

    input replica_set_t mail_i,       // the peers that have just sent a record
    input progress_t    progress_i,
    input rank_t        certified_i,  // our certificate
    input view_t        view_i,       // the latest view that we know of

    output rank_t committed_o,  // our last COMMIT
    output logic  summarised_o  // for one cycle: `Model` has become a summary
);
  typedef enum logic [3:0] {
    Start,
    CopyProof,
    StampModel,
    SignModel,
    SendSummary,
    SendProof,
    SendModel,
    CheckQuorum,
    Finish
  } state_e;

  state_e state_q;
  length_t id_q;  // of our model
  view_t view_q;  // of our model
  logic gathering_q;  // no quorum has signed it yet
  logic may_commit_q, may_seal_q, due;

  // R46: after a restart we no longer know what we have announced.
  assign due = !gathering_q && (may_commit_q || may_seal_q) && !restarted_i;
  assign claim_o = '{
          purpose: PurposeModel,
          subject: 4'(self_i),
          model_view: view_q,
          id: id_q,
          rank: committed_o
      };

  logic has_mail;
  replica_t sender, unused_taken;

  assign wants_o = due || has_mail;

  ubft_inbox u_inbox (
      .clk_i,
      .rst_ni,
      .add_i     (mail_i),
      .ready_o   (has_mail),
      .next_o    (sender),
      .take_i    (step_i && state_q == Start && !due),
      .taken_o   (unused_taken),
      .put_back_i(1'b0)
  );

  // Whether our last COMMIT ranks at least as high as our last WILL_COMMIT.
  function automatic logic debt_is_paid();
    return committed_o.view > progress_i.debt_view ||
        (committed_o.view == progress_i.debt_view && !ahead(progress_i.debt, end_of(committed_o)));
  endfunction

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    summarised_o <= 1'b0;
    // R23: commit each new certificate, unless we have sealed its view.
    may_commit_q <= certified_i > committed_o && certified_i.view >= view_q;
    // R40: seal a view that we have left, once we have committed all that we promised in it.
    may_seal_q   <= 1'b0;
    if (view_i > view_q) may_seal_q <= debt_is_paid();

    if (step_i) begin
      unique0 case (state_q)
        Start:
        if (due) begin
          id_q        <= id_q + 1'b1;
          gathering_q <= 1'b1;
          view_q      <= may_commit_q ? certified_i.view : view_i;
          if (may_commit_q) committed_o <= certified_i;
          perform(copy(Summary, Model), may_commit_q ? CopyProof : StampModel);
        end else if (has_mail && gathering_q) begin
          perform(tally(Model, sender, one_of(Witnesses, self_i)), CheckQuorum);
        end else perform(Stop, Start);
        CopyProof: perform(copy(Proof, Certificate), StampModel);
        StampModel: perform(stamp(Model, Proof, only(self_i)), SignModel);
        SignModel: perform(sign(Model), SendSummary);
        SendSummary: perform(send(Summary), SendProof);
        SendProof: perform(send(Proof), SendModel);
        SendModel: perform(send(Model), Finish);
        // With a quorum's signatures the model is a summary, so the peers get it again.
        CheckQuorum: begin
          summarised_o <= result_i.ok;
          gathering_q  <= !result_i.ok;
          perform(Next, result_i.ok ? SendModel : Finish);
        end
        Finish: perform(Stop, Start);
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      committed_o <= genesis(first_i);
      {id_q, view_q, gathering_q, may_commit_q, may_seal_q, summarised_o} <= '0;
    end
  end

`ifndef SYNTHESIS
  // The reasons to send are registered, so check that they still hold when they are used.
  always_ff @(posedge clk_i)
    if (rst_ni && step_i) begin
      if (state_q == Start && due) begin
        if (may_commit_q) begin
          // R23
          commits_only_higher : assert (certified_i > committed_o);
          never_commits_in_a_sealed_view : assert (certified_i.view >= view_q);
        end else begin
          // R40
          seals_only_a_view_that_it_left : assert (view_i > view_q && view_i > certified_i.view);
          pays_before_it_seals : assert (debt_is_paid());
        end
      end
    end
`endif
endmodule
