// Asks for CERTIFY of one prefix at a time, and gathers the answers.
//
// The leader asks for all that it has validated, when it is slow or a checkpoint is due, and for
// the prefix that opens its view. Any replica asks for what it has promised, if that is stuck or
// owed.
module ubft_asker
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
    input replica_t     leader_i,
    input count_t       first_i,
    input window_t      window_i,
    input replica_set_t mail_i,

    input logic   slow_i,
    input logic   stuck_i,
    input logic   active_i,
    input view_t  view_i,
    input logic   opening_i,
    input rank_t  certified_i,
    input count_t validated_i,
    input count_t decided_i,
    input view_t  debt_view_i,
    input count_t debt_i,

    output logic gathered_o  // for one cycle: `Ask` has become a certificate
);
  typedef enum logic [2:0] {
    Start,
    Widen,
    Stamp,
    Sign,
    Send,
    Count
  } state_e;

  state_e state_q;
  rank_t asked_q;
  count_t certified, target_q;
  replica_t sender;
  logic has_mail, open_q, opens_q, leads_q, owes_q, due;

  assign certified = count_t'(certified_i.length);
  assign claim_o = '{purpose: PurposeCertify, rank: asked_q, default: '0};
  assign due = opens_q || leads_q || owes_q;
  assign wants_o = due || has_mail;

  ubft_inbox u_inbox (
      .clk_i,
      .rst_ni,
      .add_i  (mail_i),
      .take_i (step_i && state_q == Start && !due),
      .ready_o(has_mail),
      .peer_o (sender)
  );

  function automatic logic leads();
    count_t uncertified = validated_i - certified;
    return active_i && self_i == leader_i && !open_q && uncertified != '0 &&
        (slow_i || uncertified >= count_t'(window_i) / 2);
  endfunction

  // Once we are not active, an open question may never be answered, so the debt replaces it.
  function automatic logic owes();
    if (debt_view_i != certified_i.view || !ahead(debt_i, certified)) return 1'b0;
    if (active_i) return !open_q && ahead(debt_i, decided_i);
    return !open_q || (asked_q.view == certified_i.view && count_t'(asked_q.length) != debt_i);
  endfunction

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    gathered_o <= 1'b0;
    open_q     <= asked_q > certified_i;
    opens_q    <= opening_i && asked_q.view != view_i;
    leads_q    <= leads();
    owes_q     <= stuck_i && owes();
    if (step_i) begin
      unique case (state_q)
        Start: begin
          target_q <= opens_q ? certified : leads_q ? validated_i : debt_i;
          if (due) begin
            asked_q.view <= opens_q ? view_i : certified_i.view;
            perform(Next, Widen);
          end else if (has_mail && open_q) begin
            perform(tally(Ask, sender, one_of(Answers, self_i)), Count);
          end else perform(Stop, Start);
        end
        Widen: begin
          asked_q.length <= certified_i.length + length_t'(count_t'(target_q - certified));
          perform(hash_log(target_q), Stamp);
        end
        Stamp: perform(stamp(Ask, Digest, only(self_i)), Sign);
        Sign: perform(sign(Ask), Send);
        Send: perform(send(Ask), Count);
        default: begin
          gathered_o <= result_i.ok;
          perform(Stop, Start);
        end
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      asked_q <= genesis(first_i);
      {open_q, opens_q, leads_q, owes_q, gathered_o} <= '0;
    end
  end
endmodule
