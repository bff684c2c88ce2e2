// The operations that stay on chip: peek, compare, stamp, copy, and batches to and from the pool.
// It also clears the scratchpad after reset.
module ubft_editor
  import ubft_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
(
    input  logic     clk_i,
    input  logic     rst_ni,
    input  replica_t self_i,
    output logic     cleared_o,  // operations may start

    // From and to ubft_sequencer.
    input  op_t    op_i,
    input  claim_t claim_i,  // what a stamp writes
    input  logic   start_i,
    output logic   done_o,
    output logic   ok_o,
    output logic   same_hash_o,

    // The scratchpad, which answers a read in the next cycle.
    output access_t pad_read_o,
    input  header_t read_line_i,
    output access_t pad_write_o,
    output header_t write_line_o,

    // The request pool.
    output batch_read_t own_read_o,
    input  batch_t      own_batch_i,
    output logic        signed_valid_o,  // the batch is `read_line_i`
    input  logic        signed_ready_i
);
  typedef enum logic [2:0] {
    Clear,
    Idle,
    ReadFirst,   // of the two lines of a compare
    HoldFirst,
    ReadSource,
    UseSource,   // compare it, or write what is made from it
    OfferBatch   // to the pool
  } state_e;

  state_e state_q;
  place_t offset_q;  // the line of a copy, or of the scratchpad while it is cleared
  claim_t claim_q;  // of the first line of a compare
  logic [255:0] hash_q;
  logic writes, same_claim_q, is_the_batch_q;

  assign cleared_o = state_q != Clear;
  assign ok_o = op_i.code == OpCompare ? same_hash_o && same_claim_q : is_the_batch_q;
  assign writes = op_i.code inside {OpStamp, OpCopy, OpTakeBatch};
  assign signed_valid_o = state_q == OfferBatch;
  assign own_read_o = '{
          valid: state_q == ReadSource && op_i.code == OpTakeBatch,
          is_signed: 1'b0,
          origin: self_i,
          serial: op_i.operand.count
      };
  assign pad_read_o = '{
          valid: state_q == ReadFirst || state_q == ReadSource,
          place: state_q == ReadFirst || op_i.code == OpCheckBatch ?
              op_i.place : op_i.operand.narrow.source + offset_q
      };
  assign pad_write_o = '{
          valid: state_q == Clear || (state_q == UseSource && writes),
          place: state_q == Clear ? offset_q : op_i.place + offset_q
      };

  always_comb begin
    write_line_o = '0;
    if (state_q == UseSource) begin
      write_line_o = read_line_i;
      if (op_i.code == OpTakeBatch) write_line_o = header_t'(512'(own_batch_i));
      if (op_i.code == OpStamp) begin
        write_line_o = '{
            kind: KindRecord,
            spare: '0,
            signers: op_i.operand.narrow.replicas,
            padding: '0,
            claim: claim_i,
            hash: read_line_i.hash
        };
      end
    end
  end

  function automatic logic is_the_batch();
    batch_t batch = batch_t'(read_line_i);
    return batch.origin == op_i.node && is_level(batch.serial, op_i.operand.count) &&
        size_is_legal(batch.size);
  endfunction

  task automatic finish();
    done_o   <= 1'b1;
    offset_q <= '0;
    state_q  <= Idle;
  endtask

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    unique0 case (state_q)
      Clear: begin
        offset_q <= offset_q + 1'b1;
        if (offset_q == '1) state_q <= Idle;
      end
      Idle:
      if (start_i) begin
        if (op_i.code == OpCompare) state_q <= ReadFirst;
        else if (writes || op_i.code inside {OpPeek, OpCheckBatch, OpGiveBatch}) begin
          state_q <= ReadSource;
        end
      end
      ReadFirst: state_q <= HoldFirst;
      HoldFirst: begin
        {claim_q, hash_q} <= {read_line_i.claim, read_line_i.hash};
        state_q <= ReadSource;
      end
      ReadSource: state_q <= UseSource;
      UseSource: begin
        same_hash_o  <= read_line_i.hash == hash_q;
        same_claim_q <= read_line_i.claim == claim_q;
        if (op_i.code == OpCheckBatch) is_the_batch_q <= is_the_batch();
        if (op_i.code == OpCopy && 7'(offset_q) + 1'b1 != op_i.lines) begin
          offset_q <= offset_q + 1'b1;
          state_q  <= ReadSource;
        end else if (op_i.code == OpGiveBatch) state_q <= OfferBatch;
        else finish();
      end
      OfferBatch: if (signed_ready_i) finish();
    endcase

    if (!rst_ni) begin
      state_q  <= Clear;
      offset_q <= '0;
      done_o   <= 1'b0;
    end
  end
endmodule
