// Ports as a person might name them: pins for settings, two clocks, and streams known by width.
module by_hand #(parameter NUM_NODES = 4, DEPTH = 8) (
    input logic clk, rst, net_clk, net_rstn, clk_en, ap_start, ap_continue,
    output logic ap_done,
    input logic [3:0] myId,
    input logic [15:0] rounds,
    input logic [127:0] secret,
    inout wire pad,
    output logic a_tvalid, input logic a_tready, output logic [255:0] a_tdata,
    output logic b_tvalid, input logic b_tready, output logic [511:0] b_tdata,
    input logic [1:0] lanes_tvalid, output logic [1:0] lanes_tready, input logic [63:0] lanes_tdata);
  assign {ap_done, a_tvalid, a_tdata, b_tvalid, b_tdata, lanes_tready} = '0;
  ila_0 ila (.clk(clk), .probe0(rounds));
endmodule
