// The operations that stay on chip. It clears the scratchpad after reset, and is `ready_o` from
// then on.
module ubft_editor
  import ubft_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  op_t    op_i,
    input  claim_t claim_i,
    input  logic   start_i,
    output logic   done_o,
    output logic   ok_o,
    output logic   same_hash_o,
    output logic   ready_o,

    output access_t access_o,
    input  header_t read_line_i,
    output header_t write_line_o,

    output logic   own_fetch_o,
    input  batch_t own_batch_i,
    output logic   signed_valid_o,  // with the line that was read
    input  logic   signed_ready_i
);
  typedef enum logic [2:0] {
    Clear,
    Idle,
    ReadA,
    Hold,
    ReadB,
    Use,
    Give
  } state_e;

  state_e state_q;
  place_t offset_q, second;
  claim_t claim_q;
  logic [255:0] hash_q;
  logic writes, same_claim_q, given_q;

  assign ready_o = state_q != Clear;
  assign ok_o = op_i.code == OpCompare ? same_hash_o && same_claim_q : given_q;
  assign second = place_t'(op_i.word);
  assign writes = op_i.code == OpStamp || op_i.code == OpCopy || op_i.code == OpTakeBatch;
  assign own_fetch_o = state_q == ReadB && op_i.code == OpTakeBatch;
  assign signed_valid_o = state_q == Give;
  assign access_o = '{
          read: state_q == ReadA || state_q == ReadB,
          from: state_q == ReadA || op_i.code == OpGiveBatch ? op_i.place : second + offset_q,
          write: state_q == Clear || (state_q == Use && writes),
          to: state_q == Clear ? offset_q : op_i.place + offset_q
      };

  always_comb begin
    write_line_o = '0;
    if (state_q == Use) begin
      write_line_o = read_line_i;
      if (op_i.code == OpTakeBatch) write_line_o = header_t'(512'(own_batch_i));
      if (op_i.code == OpStamp) begin
        write_line_o = '{
            kind: KindRecord,
            spare: '0,
            signers: op_i.some,
            padding: '0,
            claim: claim_i,
            hash: read_line_i.hash
        };
      end
    end
  end

  function automatic logic is_the_batch();
    batch_t batch = batch_t'(read_line_i);
    return batch.origin == op_i.node && is_level(batch.serial, op_i.word) &&
        size_is_legal(batch.size);
  endfunction

  task automatic finish();
    done_o   <= 1'b1;
    offset_q <= '0;
    state_q  <= Idle;
  endtask

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    unique case (state_q)
      Clear: begin
        offset_q <= offset_q + 1'b1;
        if (offset_q == '1) state_q <= Idle;
      end
      Idle:
      if (start_i && op_i.code >= OpPeek && op_i.code <= OpGiveBatch) begin
        state_q <= op_i.code == OpCompare ? ReadA : ReadB;
      end
      ReadA: state_q <= Hold;
      Hold: begin
        {claim_q, hash_q} <= {read_line_i.claim, read_line_i.hash};
        state_q <= ReadB;
      end
      ReadB: state_q <= Use;
      Use: begin
        same_hash_o  <= read_line_i.hash == hash_q;
        same_claim_q <= read_line_i.claim == claim_q;
        given_q      <= 1'b0;
        if (op_i.code == OpCopy && 8'(offset_q) + 1'b1 != op_i.some) begin
          offset_q <= offset_q + 1'b1;
          state_q  <= ReadB;
        end else if (op_i.code == OpGiveBatch && is_the_batch()) state_q <= Give;
        else finish();
      end
      default: begin
        given_q <= 1'b1;
        if (signed_ready_i) finish();
      end
    endcase

    if (!rst_ni) begin
      state_q  <= Clear;
      offset_q <= '0;
      done_o   <= 1'b0;
    end
  end
endmodule
