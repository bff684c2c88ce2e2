// Holds the latest view that we know of. It signs SUSPECT when the view's timer expires (R38), and
// moves to the next view when a quorum has signed one (R39).
module ubft_suspicion
  import ubft_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input replica_t self_i,

    // The engine: see ubft_op_pkg.
    output logic    wants_o,
    input  logic    step_i,
    output op_t     op_o,
    output claim_t  claim_o,
    input  result_t result_i,

    input replica_set_t mail_i,            // the peers that have just sent a record
    input logic         expired_i,         // the leader of `view_o` has taken too long
    input view_t        certified_view_i,  // of our certificate
    input logic         enter_i,           // for one cycle: `entered_view_i` has a good NEW_VIEW
    input view_t        entered_view_i,

    output view_t view_o
);
  typedef enum logic [2:0] {
    Start,
    // Our own SUSPECT
    SignSuspicion,
    SendSuspicion,
    // A peer's mail: a whole quorum's SUSPECT, or else its own
    CheckDeposal,
    CheckSigners,
    CheckQuorum,
    LeaveView,
    Finish
  } state_e;

  state_e state_q;
  view_t after_suspected_q;  // one more than the last view that we suspected, or 0 for none
  view_t deposed_q;  // the view that a quorum may have suspected
  logic suspects, due, newly_suspects_q;

  assign claim_o = '{purpose: PurposeSuspect, rank: {after_suspected_q - 1'b1, 48'd0}, default: '0};
  assign suspects = after_suspected_q > view_o;
  assign due = expired_i && !suspects;

  logic has_mail;
  replica_t next_sender, sender;

  assign wants_o = due || has_mail;

  // Peers may have suspected the leader before we did, so our SUSPECT looks at everyone again.
  ubft_inbox u_inbox (
      .clk_i,
      .rst_ni,
      .add_i     (newly_suspects_q ? peers_of(Replicas, self_i) : mail_i),
      .ready_o   (has_mail),
      .next_o    (next_sender),
      .take_i    (step_i && state_q == Start && !due),
      .taken_o   (sender),
      .put_back_i(1'b0)
  );

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    newly_suspects_q <= 1'b0;
    // R39: a certificate or a NEW_VIEW also shows that a quorum has moved on.
    if (certified_view_i > view_o) view_o <= certified_view_i;
    if (enter_i) view_o <= entered_view_i;

    if (step_i) begin
      unique0 case (state_q)
        Start:
        if (due) begin
          after_suspected_q <= view_o + 1'b1;
          newly_suspects_q  <= 1'b1;
          perform(stamp(Suspicion, Blank, only(self_i)), SignSuspicion);
        end else if (has_mail) perform(load_mail(Work, next_sender, Deposal), CheckDeposal);
        else perform(Stop, Start);
        SignSuspicion: perform(sign(Suspicion), SendSuspicion);
        SendSuspicion: perform(send(Suspicion), Finish);

        CheckDeposal:
        if (result_i.claim.purpose == PurposeSuspect && result_i.claim.rank.view >= view_o) begin
          deposed_q <= result_i.claim.rank.view;
          perform(verify_quorum(Work), CheckSigners);
        end else if (suspects) begin
          deposed_q <= view_o;
          perform(tally(Suspicion, sender, Suspicion), CheckQuorum);
        end else perform(Stop, Start);
        CheckSigners:
        if (result_i.ok) perform(copy(Deposal, Work), LeaveView);
        else perform(Stop, Start);
        CheckQuorum:
        if (result_i.ok) perform(copy(Deposal, Suspicion), LeaveView);
        else perform(Stop, Start);
        // R39
        LeaveView: begin
          view_o <= deposed_q + 1'b1;
          perform(send(Deposal), Finish);
        end
        Finish: perform(Stop, Start);
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      {view_o, after_suspected_q, newly_suspects_q} <= '0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && enter_i) begin
      // R44
      enters_no_earlier_view : assert (entered_view_i >= view_o);
    end

  always_ff @(posedge clk_i)
    if (rst_ni && step_i) begin
      if (state_q == SignSuspicion) begin
        // R38
        suspects_the_view_that_it_is_in : assert (claim_o.rank.view == view_o);
      end
      if (state_q == LeaveView) begin
        // R39
        view_only_rises : assert (deposed_q >= view_o);
      end
    end
`endif
endmodule
