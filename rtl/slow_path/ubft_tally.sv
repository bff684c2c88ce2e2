// Serves `tally`: adds a peer's signature to one of our records, if the peer's record in our
// mailbox has a good one on the same claim.
//
// It is `ok` only when that signature completes a quorum, so a caller hears of each quorum once.
module ubft_tally
  import ubft_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic clk_i,
    input logic rst_ni,

    // The engine: see ubft_op_pkg.
    input  logic    step_i,
    output op_t     op_o,
    output claim_t  claim_o,
    input  result_t result_i,
    input  op_t     call_i
);
  typedef enum logic [2:0] {
    Start,
    CompareClaims,
    VerifySignature,
    CopySignature,
    StampSigners,
    ReportQuorum
  } state_e;

  state_e state_q;
  place_t record_q;
  replica_t peer_q;
  replica_set_t signers_q;  // of our record, with the peer

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      unique0 case (state_q)
        Start: begin
          record_q <= call_i.place;
          peer_q   <= replica_t'(call_i.node);
          perform(load(Work, call_i.operand.address), CompareClaims);
        end
        CompareClaims: perform(compare(Work, record_q), VerifySignature);
        // R12: a replica counts once. `result_i` shows our record.
        VerifySignature: begin
          signers_q <= result_i.signers | only(peer_q);
          claim_o   <= result_i.claim;
          if (!result_i.ok || result_i.signers[peer_q] ||
              is_quorum(Replicas, result_i.signers)) begin
            perform(Stop, Start);
          end else perform(verify(Work, peer_q), CopySignature);
        end
        CopySignature:
        if (result_i.ok) begin
          perform(copy(signature_in(record_q, peer_q), signature_in(Work, peer_q), 7'd1),
                  StampSigners);
        end else perform(Stop, Start);
        StampSigners: perform(stamp(record_q, record_q, signers_q), ReportQuorum);
        ReportQuorum: perform(is_quorum(Replicas, signers_q) ? Succeed : Stop, Start);
      endcase
    end

    if (!rst_ni) state_q <= Start;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && step_i) begin
      if (state_q == StampSigners) begin
        // R12
        counts_only_replicas : assert ((signers_q & ~everyone(Replicas)) == '0);
        stops_at_a_quorum : assert ($countones(signers_q) <= Replicas / 2 + 1);
      end
    end
`endif
endmodule
