// An AXI4-Stream FIFO with keep and last. A beat can leave in the cycle after it enters, and no
// output depends on an input within a cycle. Reset is synchronous.
module axis_fifo #(
    parameter WIDTH      = 512,
    parameter DEPTH_LOG2 = 4
) (
    input wire clk,
    input wire rst_n,

    input  wire [  WIDTH-1:0] s_axis_tdata,
    input  wire [WIDTH/8-1:0] s_axis_tkeep,
    input  wire               s_axis_tlast,
    input  wire               s_axis_tvalid,
    output wire               s_axis_tready,

    output wire [  WIDTH-1:0] m_axis_tdata,
    output wire [WIDTH/8-1:0] m_axis_tkeep,
    output wire               m_axis_tlast,
    output wire               m_axis_tvalid,
    input  wire               m_axis_tready
);
  localparam DEPTH = 1 << DEPTH_LOG2;

  reg [WIDTH-1:0] data[0:DEPTH-1];
  reg [WIDTH/8-1:0] keep[0:DEPTH-1];
  reg last[0:DEPTH-1];

  // One bit wider than a slot's number, to tell full from empty.
  reg [DEPTH_LOG2:0] head, tail;
  wire [DEPTH_LOG2-1:0] head_slot = head[DEPTH_LOG2-1:0];
  wire [DEPTH_LOG2-1:0] tail_slot = tail[DEPTH_LOG2-1:0];

  assign s_axis_tready = head == tail || head_slot != tail_slot;
  assign m_axis_tvalid = head != tail;
  assign m_axis_tdata  = data[head_slot];
  assign m_axis_tkeep  = keep[head_slot];
  assign m_axis_tlast  = last[head_slot];

  always @(posedge clk) begin
    if (s_axis_tvalid && s_axis_tready) begin
      data[tail_slot] <= s_axis_tdata;
      keep[tail_slot] <= s_axis_tkeep;
      last[tail_slot] <= s_axis_tlast;
      tail <= tail + 1'b1;
    end
    if (m_axis_tvalid && m_axis_tready) head <= head + 1'b1;
    if (!rst_n) begin
      head <= 0;
      tail <= 0;
    end
  end
endmodule
