// The next leader's part (R41): sends NEW_VIEW. That is our certificate, and a quorum of sealed
// summaries, our own among them, whose COMMITs do not outrank it.
module ubft_opener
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
    input  result_t result_i,

    input replica_set_t mail_i,       // who has just sent a record; our own bit is for `Model`
    input view_t        view_i,       // the latest view that we know of
    input rank_t        certified_i,  // our certificate

    output logic opening_o  // from NEW_VIEW until the view has a certificate or is left
);
  typedef enum logic [2:0] {
    Start,
    PeekOwn,
    CheckModel,
    CiteSummary,
    SendSummary,
    CheckQuorum,
    SendCertificate,
    Finish
  } state_e;

  state_e state_q;
  view_t view_q;  // `view_i`, a cycle late
  logic view_is_new_q;
  logic leads_q;  // we lead that view, and it has no certificate yet
  logic outranks_q;  // the model's COMMIT outranks our certificate
  replica_set_t cited_q;

  replica_t next_sender, sender;
  logic put_back_q;

  // Some may have sealed the view before we learnt of it, so a new view looks at everyone again.
  ubft_inbox u_inbox (
      .clk_i,
      .rst_ni,
      .add_i     (!leads_q ? '0 : view_is_new_q ? everyone(Replicas) : mail_i),
      .ready_o   (wants_o),
      .next_o    (next_sender),
      .take_i    (step_i && state_q == Start),
      .taken_o   (sender),
      .put_back_i(put_back_q)
  );

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    {view_is_new_q, put_back_q} <= '0;
    if (view_i != view_q) begin
      view_q        <= view_i;
      view_is_new_q <= 1'b1;
      leads_q       <= leader_of(Replicas, view_i) == self_i;
      {cited_q, opening_o} <= '0;
    end else if (certified_i.view == view_q) {leads_q, opening_o} <= '0;

    if (state_q == CheckModel) outranks_q <= result_i.claim.rank > certified_i;

    if (step_i) begin
      unique0 case (state_q)
        Start:
        if (!wants_o || !leads_q || opening_o || cited_q[next_sender]) perform(Stop, Start);
        else if (next_sender == self_i) perform(copy(Work, Model), PeekOwn);
        else perform(load_mail(Work, next_sender, Model), CheckModel);
        PeekOwn: perform(peek(Work), CheckModel);
        CheckModel:
        if (!is_sealed(result_i.claim, sender, view_i)) perform(Stop, Start);
        else if (outranks_q) begin
          // We can cite it once we have installed the certificate of that COMMIT.
          put_back_q <= 1'b1;
          perform(Stop, Start);
        end else perform(verify_quorum(Work), CiteSummary);
        CiteSummary:
        if (result_i.ok) perform(copy(one_of(Cited, sender), Work), SendSummary);
        else perform(Stop, Start);
        SendSummary: begin
          cited_q[sender] <= 1'b1;
          perform(send(one_of(Cited, sender)), CheckQuorum);
        end
        CheckQuorum:
        if (cited_q[self_i] && is_quorum(Replicas, cited_q)) begin
          perform(copy(NewView, Certificate), SendCertificate);
        end else perform(Stop, Start);
        SendCertificate: begin
          opening_o <= 1'b1;
          perform(send(NewView), Finish);
        end
        Finish: perform(Stop, Start);
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      {view_q, view_is_new_q, leads_q, cited_q, put_back_q, opening_o} <= '0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && step_i) begin
      if (state_q == SendCertificate) begin
        // R41
        opens_only_a_view_that_it_leads : assert (leader_of(Replicas, view_i) == self_i);
        starts_from_an_earlier_view : assert (certified_i.view < view_i);
        sends_one_new_view : assert (!opening_o);
      end
    end
`endif
endmodule
