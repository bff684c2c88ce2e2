// Checks the NEW_VIEW in a leader's mailbox against its question in `Work`. It is `ok` if the
// certificate is of an earlier view and has that prefix, and if a quorum of sealed models rank no
// higher.
module ubft_view_checker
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
    input  op_t     call_i,

    input count_t first_i
);
  typedef enum logic [2:0] {
    Start,
    Load,
    Inspect,
    Match,
    Verified,
    Scan,
    InspectCited,
    Count
  } state_e;

  state_e state_q;
  replica_t leader_q, replica_q;
  replica_set_t cited_q;
  rank_t asked_q, start_q;
  logic fits_q, covered_q;

  function automatic logic is_covered();
    return is_model_of(result_i.claim, replica_q) && result_i.claim.model_view >= asked_q.view &&
        result_i.claim.rank <= start_q;
  endfunction

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    // Wide comparisons get a cycle of their own, before the step that needs them.
    if (state_q == Scan) fits_q <= start_q.view < asked_q.view && start_q.length == asked_q.length;
    if (state_q == InspectCited) covered_q <= is_covered();

    if (step_i) begin
      unique case (state_q)
        Start: begin
          leader_q <= replica_t'(call_i.node);
          {replica_q, cited_q} <= '0;
          perform(peek(Work), Load);
        end
        Load: begin
          asked_q <= result_i.claim.rank;
          perform(load(Other, mail_slot(leader_q, NewView)), Inspect);
        end
        // With no certificate, a view starts from nothing. A wrong hash of that cannot be
        // installed.
        Inspect: begin
          start_q <= result_i.claim.purpose == PurposeCertify ?
              result_i.claim.rank : genesis(first_i);
          if (result_i.claim.purpose == PurposeCertify) perform(compare(Work, Other), Match);
          else perform(Next, Scan);
        end
        Match:
        if (result_i.same_hash) perform(verify_quorum(Other), Verified);
        else perform(Stop, Start);
        Verified:
        if (result_i.ok) perform(Next, Scan);
        else perform(Stop, Start);

        Scan:
        if (!fits_q) perform(Stop, Start);
        else if (is_quorum(Replicas, cited_q)) perform(Succeed, Start);
        else if (replica_q == replica_t'(Replicas)) perform(Stop, Start);
        else perform(load(Other, mail_slot(leader_q, one_of(Cited, replica_q))), InspectCited);
        InspectCited:
        if (covered_q) perform(verify_quorum(Other), Count);
        else begin
          replica_q <= replica_q + 1'b1;
          perform(Next, Scan);
        end
        default: begin
          cited_q[replica_q] <= result_i.ok;
          replica_q <= replica_q + 1'b1;
          perform(Next, Scan);
        end
      endcase
    end
    if (!rst_ni) state_q <= Start;
  end
endmodule
