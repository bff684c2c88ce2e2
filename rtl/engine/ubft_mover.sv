// Loads and stores, between the scratchpad and local memory. If memory refuses any line, the whole
// operation is done again.
//
// A load is one burst, so it must not cross 4 KiB.
module ubft_mover
  import ubft_map_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    // From and to ubft_sequencer.
    input  op_t  op_i,
    input  logic start_i,
    output logic done_o,

    // Lines go straight between the scratchpad and memory; this only steers them.
    output access_t      pad_read_o,
    output access_t      pad_write_o,
    output burst_t       read_o,
    input  read_reply_t  read_reply_i,
    output line_write_t  write_o,
    input  write_reply_t write_reply_i
);
  typedef enum logic [2:0] {
    Idle,
    Begin,
    ReadLine,      // of a store, from the scratchpad
    WriteLine,     // to memory
    AwaitAnswers,
    PeekFirstLine  // so that the unit finds its claim in `result_i`
  } state_e;

  state_e state_q;
  logic [6:0] sent_q, answered_q;  // lines
  logic failed_q;
  logic read_taken, line_arrives, read_fails, write_taken, write_ends, write_fails;

  assign read_taken = read_reply_i.ready[EngineId];
  assign line_arrives = read_reply_i.valid[EngineId];
  assign read_fails = read_reply_i.error;
  assign write_taken = write_reply_i.ready[EngineId];
  assign write_ends = write_reply_i.done[EngineId];
  assign write_fails = write_reply_i.failed;
  assign write_o = '{
          valid: state_q == WriteLine,
          address: op_i.operand.address | address_t'({sent_q, 6'd0})
      };
  assign pad_read_o = '{
          valid: state_q == ReadLine || state_q == PeekFirstLine,
          place: op_i.place + (state_q == PeekFirstLine ? '0 : place_t'(sent_q))
      };
  assign pad_write_o = '{valid: line_arrives, place: op_i.place + place_t'(answered_q)};

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    if (read_taken) read_o.valid <= 1'b0;
    if (line_arrives || write_ends) begin
      answered_q <= answered_q + 1'b1;
      if ((line_arrives && read_fails) || (write_ends && write_fails)) failed_q <= 1'b1;
    end

    unique0 case (state_q)
      Idle: if (start_i && op_i.code inside {OpLoad, OpStore}) state_q <= Begin;
      Begin: begin
        {sent_q, answered_q, failed_q} <= '0;
        read_o <= '{
            valid: op_i.code == OpLoad,
            address: op_i.operand.address,
            len: 8'(op_i.lines) - 1'b1
        };
        state_q <= op_i.code == OpLoad ? AwaitAnswers : ReadLine;
      end
      ReadLine: state_q <= WriteLine;
      WriteLine:
      if (write_taken) begin
        state_q <= sent_q + 1'b1 == op_i.lines ? AwaitAnswers : ReadLine;
        sent_q  <= sent_q + 1'b1;
      end
      AwaitAnswers: if (answered_q == op_i.lines) state_q <= failed_q ? Begin : PeekFirstLine;
      PeekFirstLine: begin
        done_o  <= 1'b1;
        state_q <= Idle;
      end
    endcase

    if (!rst_ni) begin
      state_q <= Idle;
      {done_o, read_o.valid} <= '0;
    end
  end

`ifndef SYNTHESIS
  tries_again : cover property (@(posedge clk_i) rst_ni && state_q == AwaitAnswers && failed_q);
`endif
endmodule
