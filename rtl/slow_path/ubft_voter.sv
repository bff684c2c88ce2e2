// Answers the peers' questions with CERTIFY (R19).
//
// Two kinds of question must pass the registers first. One is the leader's, for a prefix that we
// have not delivered (R18). The other opens a later view, and also needs its NEW_VIEW (R44).
module ubft_voter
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

    input replica_set_t mail_i,       // the peers that have just sent a record
    input progress_t    progress_i,
    input rank_t        certified_i,  // our certificate
    input replica_t     leader_i,     // of its view
    input view_t        view_i,       // the latest view that we know of
    input logic         locking_i,    // see `settled_t`

    output rank_t asked_o,    // the question that we are looking at
    output logic  deliver_o,  // for one cycle: its prefix is delivered
    output logic  enter_o,    // for one cycle: its view has a good NEW_VIEW
    output rank_t opened_o    // the last question that we signed to open a view
);
  typedef enum logic [3:0] {
    Start,
    CheckQuestion,
    CheckIfAnswered,
    ChooseRoute,
    // A question in our log view
    CompareWithLog,
    CheckPrefix,
    // A question that opens a view
    CheckNewView,
    // Either, if it must pass the registers
    PassRegisters,
    CheckRegisters,
    // The answer
    SignAnswer,
    SendAnswer,
    Finish
  } state_e;

  state_e state_q;
  count_t length;
  logic outranks_q, opens_view_q, in_log_view_q;  // of the question

  assign claim_o = certify(asked_o);
  assign length = end_of(asked_o);

  replica_t next_asker, asker;
  logic put_back_q;

  ubft_inbox u_inbox (
      .clk_i,
      .rst_ni,
      .add_i     (mail_i),
      .ready_o   (wants_o),
      .next_o    (next_asker),
      .take_i    (step_i && state_q == Start),
      .taken_o   (asker),
      .put_back_i(put_back_q)
  );

  function automatic logic needs_delivery();
    return ahead(length, progress_i.delivered);
  endfunction

  // R18: only the leader's question can deliver, and only what we have locked and logged.
  // R19: we sign only what we have validated.
  function automatic logic is_too_early();
    if (!needs_delivery()) return ahead(length, progress_i.validated);
    return asker != leader_i || !locking_i || ahead(length, progress_i.logged);
  endfunction

  // R44: a view is opened by its leader, and only once.
  function automatic logic opens_view();
    return asked_o.view > certified_i.view && asked_o.view >= view_i &&
        asked_o.view > opened_o.view && leader_of(Replicas, asked_o.view) == asker;
  endfunction

  function automatic op_t stamp_answer();
    return stamp(one_of(Answers, asker), Work, only(self_i));
  endfunction

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  task automatic try_again_later();
    put_back_q <= 1'b1;
    perform(Stop, Start);
  endtask

  always_ff @(posedge clk_i) begin
    {put_back_q, deliver_o, enter_o} <= '0;
    if (state_q == CheckQuestion) outranks_q <= result_i.claim.rank > certified_i;

    if (step_i) begin
      unique0 case (state_q)
        Start:
        if (wants_o) perform(load_mail(Work, next_asker, Ask), CheckQuestion);
        else perform(Stop, Start);
        CheckQuestion: begin
          asked_o <= result_i.claim.rank;
          if (is_certify(result_i.claim) && outranks_q) begin
            perform(compare(Work, one_of(Answers, asker)), CheckIfAnswered);
          end else perform(Stop, Start);
        end
        CheckIfAnswered: begin
          in_log_view_q <= is_near_in_view(asked_o, certified_i);
          opens_view_q  <= opens_view();
          if (result_i.ok) perform(Stop, Start);
          else perform(Next, ChooseRoute);
        end
        ChooseRoute:
        if (opens_view_q) perform(check_new_view(asker), CheckNewView);
        else if (!in_log_view_q || is_too_early()) try_again_later();
        else perform(hash_log(length), CompareWithLog);

        CompareWithLog: perform(compare(Work, Digest), CheckPrefix);
        // R18, R19: a prefix that differs from our locks is neither delivered nor signed.
        CheckPrefix:
        if (!result_i.same_hash) perform(Stop, Start);
        else if (needs_delivery()) perform(verify(Work, asker), PassRegisters);
        else if (ahead(length, progress_i.validated)) try_again_later();
        else perform(stamp_answer(), SignAnswer);

        CheckNewView: begin
          enter_o <= result_i.ok;
          if (result_i.ok) perform(verify(Work, asker), PassRegisters);
          else perform(Stop, Start);
        end

        PassRegisters:
        if (result_i.ok) perform(pass_registers(asker), CheckRegisters);
        else perform(Stop, Start);
        CheckRegisters:
        if (!result_i.ok) perform(Stop, Start);
        else if (opens_view_q) begin
          opened_o <= asked_o;
          perform(stamp_answer(), SignAnswer);
        end else begin
          // The validator must see the prefix before we may sign it.
          deliver_o <= 1'b1;
          try_again_later();
        end

        SignAnswer: perform(sign(one_of(Answers, asker)), SendAnswer);
        SendAnswer: perform(send(one_of(Answers, asker), only(asker)), Finish);
        Finish: perform(Stop, Start);
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      {opened_o, put_back_q, deliver_o, enter_o} <= '0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && step_i) begin
      if (state_q == CheckRegisters && opens_view_q) begin
        // R44
        opens_each_view_once : assert (asked_o.view > opened_o.view);
        opens_only_the_view_that_it_is_in : assert (asked_o.view == view_i);
      end
      if (state_q == CheckRegisters && !opens_view_q) begin
        // R14, R18
        delivers_only_for_the_leader : assert (asker == leader_i && locking_i);
        delivers_only_what_it_logged : assert (!ahead(length, progress_i.logged));
      end
      if (state_q == SignAnswer) begin
        // R19
        certifies_past_its_certificate : assert (asked_o > certified_i);
        certifies_only_what_it_validated :
        assert (opens_view_q ||
                (asked_o.view == certified_i.view && !ahead(length, progress_i.validated)));
      end
    end
`endif
endmodule
