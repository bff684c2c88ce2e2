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

    // From and to ubft_sequencer.
    input  op_t  op_i,
    input  logic start_i,
    output logic done_o,
    output logic ok_o,
    output logic waiting_o,  // it has nothing to do until a reply comes

    // The scratchpad, which answers a read in the next cycle.
    output access_t pad_read_o,
    input  header_t read_line_i,
    output access_t pad_write_o,  // of the reply

    // The signer answers its requests in order.
    output logic         request_valid_o,
    input  logic         request_ready_i,
    output logic [511:0] request_o,
    output logic         request_last_o,
    input  logic         reply_valid_i,
    input  logic         reply_holds_i   // of a verification: the signature is good
);
  typedef enum logic [2:0] {
    Idle,
    ReadHeader,
    ListSigners,
    CountSigners,
    ReadLine,
    OfferLine,
    AwaitReplies
  } state_e;

  // The signer's own codes.
  localparam logic [7:0] Sign = 8'd1, Verify = 8'd2, Hash = 8'd3;

  state_e state_q;
  replica_set_t unasked_q, unanswered_q;  // signers; there is one request for each
  replica_set_t holding_q;  // those whose signatures are good
  logic [6:0] beat_q, last_beat_q;
  logic verifies, verifying_q, needs_quorum;
  replica_t signer_q;  // of the request that is being sent
  place_t reply_place;

  assign needs_quorum = op_i.code == OpVerifyQuorum;
  assign verifies = op_i.code == OpVerify || needs_quorum;
  assign waiting_o = state_q == AwaitReplies && unanswered_q != '0;
  assign request_valid_o = state_q == OfferLine;
  assign request_last_o = beat_q == last_beat_q;

  // A request is the record's first line, and then a signature to verify or the lines to hash.
  always_comb begin
    pad_read_o.valid = state_q == ReadHeader || state_q == ReadLine;
    if (beat_q == '0) pad_read_o.place = op_i.place;
    else if (verifying_q) pad_read_o.place = signature_in(op_i.place, signer_q);
    else pad_read_o.place = Segment | place_t'(6'(beat_q - 1'b1));
  end

  assign reply_place = op_i.code == OpHash ? Digest : signature_in(op_i.place, self_i);
  assign pad_write_o = '{valid: reply_valid_i && !verifying_q, place: reply_place};

  // R12: only the claim and the hash are signed. The rest of the line is overwritten, or a faulty
  // replica could sign one claim as two different messages.
  always_comb begin
    request_o = read_line_i;
    if (beat_q == '0) begin
      request_o[511:392] = {
        verifying_q ? Verify : op_i.code == OpHash ? Hash : Sign, 8'(signer_q), 104'd0
      };
    end
  end

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    if (state_q == CountSigners || state_q == ReadLine) signer_q <= first_of(unasked_q);

    // Each reply is for the lowest signer that is unanswered.
    if (reply_valid_i) begin
      unanswered_q <= unanswered_q & (unanswered_q - 1'b1);
      if (reply_holds_i) holding_q <= holding_q | unanswered_q & -unanswered_q;
    end

    unique0 case (state_q)
      Idle: begin
        beat_q <= '0;
        if (start_i) begin
          if (verifies || op_i.code inside {OpSign, OpHash}) state_q <= ReadHeader;
        end
      end
      ReadHeader: begin
        verifying_q <= verifies;
        last_beat_q <= verifies ? 7'd1 : op_i.lines;
        unasked_q   <= only(verifies ? replica_t'(op_i.node) : self_i);
        state_q     <= ListSigners;
      end
      ListSigners: begin
        if (needs_quorum) unasked_q <= read_line_i.signers & everyone(Replicas);
        holding_q <= '0;
        state_q   <= CountSigners;
      end
      // A record that names too few signers fails without a request.
      CountSigners:
      if (needs_quorum && !is_quorum(Replicas, unasked_q)) begin
        unanswered_q <= '0;
        state_q      <= AwaitReplies;
      end else begin
        unanswered_q <= unasked_q;
        state_q      <= OfferLine;
      end
      ReadLine: state_q <= OfferLine;
      OfferLine:
      if (request_ready_i) begin
        beat_q  <= request_last_o ? '0 : beat_q + 1'b1;
        state_q <= request_last_o && unasked_q == only(signer_q) ? AwaitReplies : ReadLine;
        if (request_last_o) unasked_q <= unasked_q & (unasked_q - 1'b1);
      end
      AwaitReplies:
      if (unanswered_q == '0) begin
        ok_o    <= needs_quorum ? is_quorum(Replicas, holding_q) : holding_q != '0;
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
      reply_has_a_request :
      assert (state_q inside {ReadLine, OfferLine, AwaitReplies} && unanswered_q != '0);
    end
`endif
endmodule
