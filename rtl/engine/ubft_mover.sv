// Loads and stores, between the scratchpad and local memory. One that memory refuses is done again.
//
// A load is one burst, so it must not cross 4 KiB.
module ubft_mover
  import ubft_map_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  op_t     op_i,
    input  logic    start_i,
    output logic    done_o,
    output access_t access_o,

    output burst_t burst_o,
    input  logic   burst_ready_i,
    input  logic   rvalid_i,
    input  logic   rerror_i,

    output logic     write_o,  // the line that was read
    output address_t write_address_o,
    input  logic     write_ready_i,
    input  logic     written_i,
    input  logic     write_failed_i
);
  typedef enum logic [2:0] {
    Idle,
    Begin,
    ReadLine,
    WriteLine,
    Wait,
    Peek
  } state_e;

  state_e state_q;
  logic [6:0] sent_q, answered_q;
  logic failed_q;

  assign write_o = state_q == WriteLine;
  assign write_address_o = op_i.word | address_t'({sent_q, 6'd0});
  assign access_o = '{
          read: state_q == ReadLine || state_q == Peek,
          from: op_i.place + (state_q == Peek ? '0 : place_t'(sent_q)),
          write: rvalid_i,
          to: op_i.place + place_t'(answered_q)
      };

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    if (burst_ready_i) burst_o.valid <= 1'b0;
    if (rvalid_i || written_i) answered_q <= answered_q + 1'b1;
    if ((rvalid_i && rerror_i) || (written_i && write_failed_i)) failed_q <= 1'b1;

    unique case (state_q)
      Idle: if (start_i && (op_i.code == OpLoad || op_i.code == OpStore)) state_q <= Begin;
      Begin: begin
        {sent_q, answered_q, failed_q} <= '0;
        burst_o <= '{valid: op_i.code == OpLoad, address: op_i.word, len: op_i.some - 1'b1};
        state_q <= op_i.code == OpLoad ? Wait : ReadLine;
      end
      ReadLine: state_q <= WriteLine;
      WriteLine:
      if (write_ready_i) begin
        sent_q  <= sent_q + 1'b1;
        state_q <= sent_q + 1'b1 == 7'(op_i.some) ? Wait : ReadLine;
      end
      Wait: if (answered_q == 7'(op_i.some)) state_q <= failed_q ? Begin : Peek;
      default: begin
        done_o  <= 1'b1;
        state_q <= Idle;
      end
    endcase

    if (!rst_ni) begin
      state_q <= Idle;
      {done_o, burst_o.valid} <= '0;
    end
  end

`ifndef SYNTHESIS
  tries_again : cover property (@(posedge clk_i) rst_ni && state_q == Wait && failed_q);
`endif
endmodule
