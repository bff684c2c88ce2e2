// The next leader's part: cites a quorum of sealed models that its certificate covers, its own
// among them, and sends them with that certificate as NEW_VIEW.
module ubft_opener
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
    input  result_t result_i,
    output logic    wants_o,

    input replica_t     self_i,
    input replica_set_t mail_i,  // our own bit: `Model` is a summary
    input view_t        view_i,
    input rank_t        certified_i,

    output logic opening_o  // from NEW_VIEW until the view has a certificate or is left
);
  typedef enum logic [2:0] {
    Start,
    Peek,
    Inspect,
    Cite,
    Send,
    Count,
    SendCertificate,
    Finish
  } state_e;

  state_e state_q;
  replica_t sender, sender_q;
  replica_set_t again_q, cited_q;
  view_t view_q;
  logic has_mail, outranks_q, leads_q;

  assign wants_o = has_mail;

  ubft_inbox u_inbox (
      .clk_i,
      .rst_ni,
      .add_i  (leads_q ? mail_i | again_q : '0),
      .take_i (step_i && state_q == Start),
      .ready_o(has_mail),
      .peer_o (sender)
  );

  function automatic logic is_sealed();
    return is_model_of(result_i.claim, sender_q) && result_i.claim.model_view >= view_i;
  endfunction

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    again_q <= '0;
    if (view_i != view_q) begin
      view_q  <= view_i;
      leads_q <= leader_of(Replicas, view_i) == self_i;
      again_q <= all_but(Replicas, self_i, self_i) | only(self_i);
      {cited_q, opening_o} <= '0;
    end else if (certified_i.view == view_q) {leads_q, opening_o} <= '0;

    // A wide comparison gets a cycle of its own, before the step that needs it.
    if (state_q == Inspect) outranks_q <= result_i.claim.rank > certified_i;

    if (step_i) begin
      unique case (state_q)
        Start: begin
          sender_q <= sender;
          if (!has_mail || !leads_q || opening_o || cited_q[sender]) perform(Stop, Start);
          else if (sender == self_i) perform(copy(Work, Model), Peek);
          else perform(load(Work, mail_slot(sender, Model)), Inspect);
        end
        Peek: perform(peek(Work), Inspect);
        Inspect:
        if (!is_sealed()) perform(Stop, Start);
        else if (outranks_q) begin
          again_q <= only(sender_q);
          perform(Stop, Start);
        end else perform(verify_quorum(Work), Cite);
        Cite:
        if (result_i.ok) perform(copy(one_of(Cited, sender_q), Work), Send);
        else perform(Stop, Start);
        Send: begin
          cited_q[sender_q] <= 1'b1;
          perform(send(one_of(Cited, sender_q)), Count);
        end
        Count:
        if (cited_q[self_i] && is_quorum(Replicas, cited_q)) begin
          perform(copy(NewView, Certificate), SendCertificate);
        end else perform(Stop, Start);
        SendCertificate: begin
          opening_o <= 1'b1;
          perform(send(NewView), Finish);
        end
        default: perform(Stop, Start);
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      {view_q, leads_q, cited_q, again_q, opening_o} <= '0;
    end
  end
endmodule
