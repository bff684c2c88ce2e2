// Adds a peer's signature to one of our records, if its mailbox has one on the same claim.
//
// It is `ok` only when that completes a quorum.
module ubft_tally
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
    input  op_t     call_i
);
  typedef enum logic [2:0] {
    Start,
    Compare,
    Verify,
    Merge,
    Stamp,
    Count
  } state_e;

  state_e state_q;
  place_t record_q;
  replica_t peer_q;
  replica_set_t signers_q;

  function automatic place_t signature_in(place_t record);
    return record | place_t'(3'(peer_q + 1'b1));
  endfunction

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      unique case (state_q)
        Start: begin
          record_q <= call_i.place;
          peer_q   <= replica_t'(call_i.node);
          perform(load(Work, call_i.word), Compare);
        end
        Compare: perform(compare(Work, record_q), Verify);
        Verify: begin
          signers_q <= result_i.signers | only(peer_q);
          claim_o   <= result_i.claim;
          if (!result_i.ok || result_i.signers[peer_q] ||
              is_quorum(Replicas, result_i.signers)) begin
            perform(Stop, Start);
          end else perform(verify(Work, peer_q), Merge);
        end
        Merge:
        if (result_i.ok) perform(copy(signature_in(record_q), signature_in(Work), 7'd1), Stamp);
        else perform(Stop, Start);
        Stamp: perform(stamp(record_q, record_q, signers_q), Count);
        default: perform(is_quorum(Replicas, signers_q) ? Succeed : Stop, Start);
      endcase
    end
    if (!rst_ni) state_q <= Start;
  end
endmodule
