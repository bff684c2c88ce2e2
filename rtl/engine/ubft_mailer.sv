// The engine's RDMA requests. A write's data is the lines that it reads from the scratchpad.
//
// A long record goes in two halves, since some adapters take only 400 bytes from a stream.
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

  localparam int MostLines = 6;
  localparam int HalfLines = RecordLines / 2;

  state_e state_q;
  replica_set_t left_q;
  node_t node_q;
  logic [2:0] line_q, last_line_q;
  logic reads, in_halves;

  assign reads = op_i.code > OpWrite;
  assign in_halves = last_line_q >= 3'(MostLines);
  assign busy_o = state_q >= ReadLine;
  assign data_valid_o = state_q == WriteLine;
  assign data_last_o = line_q == last_line_q || (in_halves && line_q == 3'(HalfLines - 1));
  assign access_o = '{
          read: state_q == ReadLine,
          from: op_i.place | place_t'(line_q),
          write: 1'b0,
          to: '0
      };

  function automatic address_t local_address();
    unique case (op_i.code)
      OpReadReceipts: return receipts_copy(node_q);
      OpReadRegisters: return register_copy(node_q);
      OpMark: return op_i.word;
      default: return '0;
    endcase
  endfunction

  function automatic address_t remote_address();
    unique case (op_i.code)
      OpSend: return mail_slot(self_i, op_i.place);
      OpMark: return ZeroLine;
      default: return op_i.word;
    endcase
  endfunction

  function automatic logic [6:0] lines();
    unique case (op_i.code)
      OpReadReceipts: return 7'd2;
      OpReadRegisters: return 7'(2 * Replicas * RecordLines);
      OpMark: return 7'd1;
      default: return in_halves ? 7'(HalfLines) : 7'(last_line_q) + 1'b1;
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
        line_q <= '0;
        // Only batches fill the places of replicas that do not exist.
        if (op_i.place[9:6] == Batches[9:6]) last_line_q <= 3'(RecordLines - 1);
        else last_line_q <= op_i.flag ? '0 : 3'(Replicas);
        state_q <= op_i.code == OpSend ? Choose : Request;
      end
      Choose:
      if (left_q == '0) begin
        done_o   <= 1'b1;
        mailed_o <= op_i.code == OpSend;
        state_q  <= Idle;
      end else begin
        node_q  <= node_t'(next_of(left_q, '1));
        left_q  <= left_q & (left_q - 1'b1);
        line_q  <= '0;
        state_q <= Request;
      end
      Request: begin
        meta_o <= '{
            op: reads ? RdmaRead : RdmaWrite,
            qpn: queue_pair(Replicas, self_i, node_q, reads),
            laddr: 48'(local_address()),
            raddr: 48'(remote_address()) | 48'({line_q, 6'd0}),
            len: 32'({lines(), 6'd0})
        };
        meta_valid_o <= 1'b1;
        if (op_i.code == OpSend) wrote_record_o <= only(replica_t'(node_q));
        state_q <= reads ? Drain : ReadLine;
      end
      ReadLine: state_q <= WriteLine;
      WriteLine:
      if (data_ready_i) begin
        line_q  <= line_q + 1'b1;
        state_q <= data_last_o ? Drain : ReadLine;
      end
      default:
      if (!meta_valid_o) state_q <= in_halves && line_q == 3'(HalfLines) ? Request : Choose;
    endcase

    if (!rst_ni) begin
      state_q <= Idle;
      {done_o, mailed_o, wrote_record_o, meta_valid_o} <= '0;
    end
  end
endmodule
