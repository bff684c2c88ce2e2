// Holds the view that we are in or on our way to. It signs SUSPECT when the view's timer expires,
// and moves on when a quorum has, or when a certificate or a NEW_VIEW shows that others did.
module ubft_suspicion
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
    input replica_set_t mail_i,
    input logic         expired_i,
    input view_t        certified_view_i,
    input logic         enter_i,
    input view_t        entered_view_i,

    output view_t view_o
);
  typedef enum logic [2:0] {
    Start,
    Sign,
    Send,
    Inspect,
    Verified,
    Count,
    Depose,
    Finish
  } state_e;

  state_e state_q;
  replica_t sender, sender_q;
  replica_set_t again_q;
  view_t suspected_q, deposed_q;  // the first is one more than the view, so that 0 is none
  logic has_mail, suspects, due;

  assign claim_o = '{purpose: PurposeSuspect, rank: {suspected_q - 1'b1, 48'd0}, default: '0};
  assign suspects = suspected_q > view_o;
  assign due = expired_i && !suspects;
  assign wants_o = due || has_mail;

  ubft_inbox u_inbox (
      .clk_i,
      .rst_ni,
      .add_i  (mail_i | again_q),
      .take_i (step_i && state_q == Start && !due),
      .ready_o(has_mail),
      .peer_o (sender)
  );

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    again_q <= '0;
    if (certified_view_i > view_o) view_o <= certified_view_i;
    if (enter_i) view_o <= entered_view_i;
    if (step_i) begin
      unique case (state_q)
        Start: begin
          sender_q <= sender;
          if (due) begin
            suspected_q <= view_o + 1'b1;
            again_q <= all_but(Replicas, self_i, self_i);
            perform(stamp(Suspicion, Blank, only(self_i)), Sign);
          end else if (has_mail) perform(load(Work, mail_slot(sender, Deposal)), Inspect);
          else perform(Stop, Start);
        end
        Sign: perform(sign(Suspicion), Send);
        Send: perform(send(Suspicion), Finish);

        Inspect:
        if (result_i.claim.purpose == PurposeSuspect && result_i.claim.rank.view >= view_o) begin
          deposed_q <= result_i.claim.rank.view;
          perform(verify_quorum(Work), Verified);
        end else if (suspects) begin
          deposed_q <= view_o;
          perform(tally(Suspicion, sender_q, Suspicion), Count);
        end else perform(Stop, Start);
        Verified:
        if (result_i.ok) perform(copy(Deposal, Work), Depose);
        else perform(Stop, Start);
        Count:
        if (result_i.ok) perform(copy(Deposal, Suspicion), Depose);
        else perform(Stop, Start);
        Depose: begin
          view_o <= deposed_q + 1'b1;
          perform(send(Deposal), Finish);
        end
        default: perform(Stop, Start);
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      {view_o, suspected_q, again_q} <= '0;
    end
  end
endmodule
