// Serves `check_new_view` (R43): checks a leader's NEW_VIEW against its question in `Work`.
//
// It is `ok` if NEW_VIEW's certificate is of an earlier view and has the prefix that is asked for,
// and if a quorum of sealed summaries have no COMMIT that outranks that certificate.
module ubft_view_checker
  import ubft_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic   clk_i,
    input logic   rst_ni,
    input count_t first_i,

    // The engine: see ubft_op_pkg.
    input  logic    step_i,
    output op_t     op_o,
    input  result_t result_i,
    input  op_t     call_i
);
  typedef enum logic [2:0] {
    Start,
    // The certificate
    LoadCertificate,
    CompareWithQuestion,
    VerifyCertificate,
    CheckCertificate,
    // Each replica's summary
    LoadSummary,
    VerifySummary,
    CountSummary
  } state_e;

  state_e state_q;
  replica_t leader_q, replica_q;
  replica_set_t cited_q;  // the replicas whose summaries are good
  rank_t asked_q, start_q;  // of the question, and of the certificate
  logic fits_question_q, is_covered_q;

  // A summary counts only in its own replica's place, so no replica counts twice.
  function automatic logic is_covered();
    return is_sealed(result_i.claim, replica_q, asked_q.view) && result_i.claim.rank <= start_q;
  endfunction

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  task automatic next_replica();
    replica_q <= replica_q + 1'b1;
    perform(Next, LoadSummary);
  endtask

  always_ff @(posedge clk_i) begin
    if (state_q == LoadSummary) begin
      fits_question_q <= start_q.view < asked_q.view && start_q.length == asked_q.length;
    end
    if (state_q == VerifySummary) is_covered_q <= is_covered();

    if (step_i) begin
      unique0 case (state_q)
        Start: begin
          leader_q <= replica_t'(call_i.node);
          {replica_q, cited_q} <= '0;
          perform(peek(Work), LoadCertificate);
        end
        LoadCertificate: begin
          asked_q <= result_i.claim.rank;
          perform(load_mail(Other, leader_q, NewView), CompareWithQuestion);
        end
        // With no certificate, the view starts from the empty prefix. Its hash needs no check,
        // since no replica would install a certificate with a wrong one.
        CompareWithQuestion:
        if (is_certify(result_i.claim)) begin
          start_q <= result_i.claim.rank;
          perform(compare(Work, Other), VerifyCertificate);
        end else begin
          start_q <= genesis(first_i);
          perform(Next, LoadSummary);
        end
        VerifyCertificate:
        if (result_i.same_hash) perform(verify_quorum(Other), CheckCertificate);
        else perform(Stop, Start);
        CheckCertificate:
        if (result_i.ok) perform(Next, LoadSummary);
        else perform(Stop, Start);

        LoadSummary:
        if (!fits_question_q) perform(Stop, Start);
        else if (is_quorum(Replicas, cited_q)) perform(Succeed, Start);
        else if (replica_q == replica_t'(Replicas)) perform(Stop, Start);
        else perform(load_mail(Other, leader_q, one_of(Cited, replica_q)), VerifySummary);
        VerifySummary:
        if (is_covered_q) perform(verify_quorum(Other), CountSummary);
        else next_replica();
        CountSummary: begin
          cited_q[replica_q] <= result_i.ok;
          next_replica();
        end
      endcase
    end

    if (!rst_ni) state_q <= Start;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && step_i) begin
      if (state_q == CountSummary) begin
        // R43
        counts_each_replica_once : assert (int'(replica_q) < Replicas && !cited_q[replica_q]);
        certificate_fits_the_question :
        assert (start_q.view < asked_q.view && start_q.length == asked_q.length);
      end
    end
`endif
endmodule
