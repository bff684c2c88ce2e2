// The engine's requests to the signer, which is outside the core: see docs/board.md.
//
// All the signatures of one record are in flight together. A signature or a hash is written to the
// scratchpad as it arrives.
module ubft_signer_port
  import ubft_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input replica_t self_i,

    input  op_t     op_i,
    input  logic    start_i,
    output logic    done_o,
    output logic    ok_o,
    output access_t access_o,
    input  header_t read_line_i,

    output logic         request_valid_o,
    input  logic         request_ready_i,
    output logic [511:0] request_o,
    output logic         request_last_o,
    input  logic         reply_valid_i,
    input  logic         reply_holds_i
);
  typedef enum logic [2:0] {
    Idle,
    ReadSigners,
    Choose,
    Count,
    ReadLine,
    Offer,
    Wait
  } state_e;

  state_e state_q;
  replica_set_t unasked_q, unanswered_q, holding_q;
  logic [6:0] beat_q;
  logic verifying_q;
  logic [6:0] last_beat_q;
  replica_t signer;

  assign signer = next_of(unasked_q, '1);
  assign request_valid_o = state_q == Offer;
  assign request_last_o = beat_q == last_beat_q;

  always_comb begin
    access_o = '{
        read: state_q == ReadSigners || state_q == ReadLine,
        from: op_i.place,
        write: reply_valid_i && !verifying_q,
        to: op_i.code == OpHash ? Digest : op_i.place | place_t'(3'(self_i + 1'b1))
    };
    if (beat_q != '0) begin
      access_o.from = verifying_q ? op_i.place | place_t'(3'(signer + 1'b1)) :
          Segment | place_t'(6'(beat_q - 1'b1));
    end
  end

  // Only the claim and the hash pass, so that no signer can make one claim into two messages.
  always_comb begin
    request_o = read_line_i;
    if (beat_q == '0) request_o[511:392] = {8'(op_i.code) - 8'(OpSign) + 8'd1, 8'(signer), 104'd0};
  end

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    if (reply_valid_i) begin
      unanswered_q <= unanswered_q & (unanswered_q - 1'b1);
      if (reply_holds_i) holding_q <= holding_q | unanswered_q & -unanswered_q;
    end

    unique case (state_q)
      Idle: begin
        beat_q <= '0;
        if (start_i && op_i.code >= OpSign) state_q <= ReadSigners;
      end
      ReadSigners: begin
        verifying_q <= op_i.code == OpVerify;
        last_beat_q <= op_i.code == OpVerify ? 7'd1 : 7'(op_i.some);
        unasked_q   <= only(op_i.code == OpVerify ? replica_t'(op_i.node) : self_i);
        state_q     <= Choose;
      end
      Choose: begin
        if (op_i.flag) unasked_q <= read_line_i.signers & replica_set_t'((1 << Replicas) - 1);
        holding_q <= '0;
        state_q <= Count;
      end
      // Too few signers are not worth the signer's time.
      Count:
      if (op_i.flag && !is_quorum(Replicas, unasked_q)) begin
        unanswered_q <= '0;
        state_q      <= Wait;
      end else begin
        unanswered_q <= unasked_q;
        state_q      <= Offer;
      end
      ReadLine: state_q <= Offer;
      Offer:
      if (request_ready_i) begin
        beat_q  <= request_last_o ? '0 : beat_q + 1'b1;
        state_q <= request_last_o && unasked_q == only(signer) ? Wait : ReadLine;
        if (request_last_o) unasked_q <= unasked_q & (unasked_q - 1'b1);
      end
      default:
      if (unanswered_q == '0) begin
        ok_o    <= op_i.flag ? is_quorum(Replicas, holding_q) : holding_q != '0;
        done_o  <= 1'b1;
        state_q <= Idle;
      end
    endcase

    if (!rst_ni) begin
      state_q <= Idle;
      done_o  <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && reply_valid_i) begin
      reply_has_a_request : assert (state_q inside {ReadLine, Offer, Wait} && unanswered_q != '0);
    end
`endif
endmodule
