// The engine's RDMA requests. A write's data is the lines that it reads from the scratchpad.
module ubft_mailer
  import ubft_words_pkg::*;
  import ubft_pkg::*;
  import ubft_map_pkg::*;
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
    output access_t access_o,

    input  replica_set_t open_i,
    output replica_set_t wrote_record_o,
    output logic         mailed_o,

    output logic  busy_o,  // from a request's first word to its last
    output logic  meta_valid_o,
    input  logic  meta_ready_i,
    output meta_t meta_o,
    output logic  data_valid_o,
    input  logic  data_ready_i,
    output logic  data_last_o
);
  typedef enum logic [2:0] {
    Idle,
    Choose,
    Request,
    ReadLine,
    WriteLine,
    Drain
  } state_e;

  state_e state_q;
  replica_set_t left_q;
  node_t node_q;
  logic [2:0] line_q, last_line_q;

  assign busy_o = state_q >= ReadLine;
  assign data_valid_o = state_q == WriteLine;
  assign data_last_o = line_q == last_line_q;
  assign access_o = '{
          read: state_q == ReadLine,
          from: op_i.place | place_t'(line_q),
          write: 1'b0,
          to: '0
      };

  function automatic address_t local_address();
    if (op_i.code == OpReadRegisters) return register_copy(node_q);
    return op_i.code > OpWrite ? op_i.word : '0;
  endfunction

  function automatic address_t remote_address();
    unique case (op_i.code)
      OpSend: return mail_slot(self_i, op_i.place);
      OpReadLog: return LogBase | address_t'(21'(op_i.word));
      OpMark: return ZeroLine;
      default: return op_i.word;
    endcase
  endfunction

  function automatic logic [6:0] lines();
    unique case (op_i.code)
      OpReadLog: return 7'(SegmentSlots);
      OpReadRegisters: return 7'(2 * Replicas * RecordLines);
      OpMark: return 7'd1;
      default: return 7'(last_line_q) + 1'b1;
    endcase
  endfunction

  always_ff @(posedge clk_i) begin
    {done_o, mailed_o, wrote_record_o} <= '0;
    if (meta_ready_i) meta_valid_o <= 1'b0;

    unique case (state_q)
      Idle:
      if (start_i && op_i.code >= OpSend && op_i.code <= OpMark) begin
        left_q <= op_i.code == OpSend ? op_i.some & open_i : '0;
        node_q <= op_i.node;
        // Only batches fill the places of replicas that do not exist.
        last_line_q <= op_i.place[9:6] == Batches[9:6] ? 3'(RecordLines - 1) : 3'(Replicas);
        state_q <= op_i.code == OpSend ? Choose : Request;
      end
      Choose:
      if (left_q == '0) begin
        done_o   <= 1'b1;
        mailed_o <= op_i.code == OpSend;
        state_q  <= Idle;
      end else begin
        node_q         <= node_t'(next_of(left_q, '1));
        wrote_record_o <= left_q & -left_q;
        left_q         <= left_q & (left_q - 1'b1);
        state_q        <= Request;
      end
      Request: begin
        meta_o <= '{
            op: op_i.code > OpWrite ? RdmaRead : RdmaWrite,
            qpn: queue_pair(Replicas, self_i, node_q),
            laddr: 48'(local_address()),
            raddr: 48'(remote_address()),
            len: 32'({lines(), 6'd0})
        };
        meta_valid_o <= 1'b1;
        line_q <= '0;
        state_q <= op_i.code > OpWrite ? Drain : ReadLine;
      end
      ReadLine: state_q <= WriteLine;
      WriteLine:
      if (data_ready_i) begin
        line_q  <= line_q + 1'b1;
        state_q <= data_last_o ? Drain : ReadLine;
      end
      default: if (!meta_valid_o) state_q <= Choose;
    endcase

    if (!rst_ni) begin
      state_q <= Idle;
      {done_o, mailed_o, wrote_record_o, meta_valid_o} <= '0;
    end
  end
endmodule
