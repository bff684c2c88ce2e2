// Two streams, passed straight through. The first has every sideband, and the second has only 12
// bits of data.
module wires (input ap_clk, ap_rst_n,
    input [23:0] s_TDATA, input [2:0] s_TKEEP, input [3:0] s_TID, input [8:0] s_TDEST,
    input [69:0] s_TUSER, input s_TLAST, s_TVALID, output s_TREADY,
    output [23:0] m_TDATA, output [2:0] m_TKEEP, output [3:0] m_TID, output [8:0] m_TDEST,
    output [69:0] m_TUSER, output m_TLAST, m_TVALID, input m_TREADY,
    input [11:0] a_tdata, input a_tvalid, output a_tready,
    output [11:0] b_tdata, output b_tvalid, input b_tready);
  assign {m_TDATA, m_TKEEP, m_TID, m_TDEST, m_TUSER, m_TLAST, m_TVALID, s_TREADY} =
         {s_TDATA, s_TKEEP, s_TID, s_TDEST, s_TUSER, s_TLAST, s_TVALID, m_TREADY};
  assign {b_tdata, b_tvalid, a_tready} = {a_tdata, a_tvalid, b_tready};
endmodule

// A stream and an AXI4 master, whose outputs the test sets through the inputs of the last line.
module puppet (input clk, rst,
    output [7:0] m_tdata, output m_tid, m_tlast, m_tvalid, input m_tready,
    output [15:0] axi_araddr, output axi_arvalid, input axi_arready,
    input [31:0] axi_rdata, input axi_rvalid, output axi_rready,
    output [15:0] axi_awaddr, output axi_awvalid, input axi_awready,
    output [31:0] axi_wdata, output axi_wvalid, input axi_wready,
    input axi_bvalid, output axi_bready,
    input [7:0] data, input id, last, offers, ar, aw, w, takes, forbidden, owes, misbuilt);
  assign {m_tdata, m_tid, m_tlast, m_tvalid} = {data, id, last, offers};
  assign {axi_araddr, axi_awaddr, axi_wdata} = {16'h100, 16'h200, 24'd0, data};
  assign {axi_arvalid, axi_awvalid, axi_wvalid, axi_rready, axi_bready} = {ar, aw, w, takes, takes};
  always @(posedge clk) is_allowed : assert (!forbidden);
  initial if (misbuilt) $error("is misbuilt");
  final owes_nothing : assert (!owes);

  // Garbage until the first edge in reset.
  reg [31:0] state;
  always @(posedge clk) if (rst) state <= 1;
  always_comb is_one_hot : assert ($onehot(state));
endmodule

// An AXI4-Lite slave with one register, at address 4. `fault` plants one of those in axi_test.cpp.
module registers #(WIDTH = 32) (input aclk, aresetn, input [3:0] fault, output reg [WIDTH-1:0] value,
    input [7:0] s_awaddr, input s_awvalid, output s_awready,
    input [WIDTH-1:0] s_wdata, input [WIDTH/8-1:0] s_wstrb, input s_wvalid, output s_wready,
    output reg [1:0] s_bresp, output reg s_bvalid, input s_bready,
    input [7:0] s_araddr, input s_arvalid, output s_arready,
    output reg [WIDTH-1:0] s_rdata, output reg [1:0] s_rresp, output reg s_rvalid, input s_rready);
  reg has_address, has_data, is_mapped;
  reg [WIDTH-1:0] data;
  assign s_awready = !has_address;
  assign s_wready = !has_data;
  assign s_arready = !s_rvalid;
  always @(posedge aclk) begin
    if (s_bready || fault == 2) s_bvalid <= 0;
    if (s_rready || fault == 6) s_rvalid <= 0;
    if (fault == 4) s_bresp <= ~s_bresp;
    if (fault == 8) s_rdata <= ~s_rdata;
    if (fault == 11) is_mapped <= s_awaddr == 4;
    if (s_awvalid && s_awready) {has_address, is_mapped} <= {1'b1, s_awaddr == 4};
    if (s_wvalid && s_wready) begin
      has_data <= fault != 10 || s_awvalid || has_address;
      for (int i = 0; i < WIDTH / 8; i++) data[8*i+:8] <= s_wstrb[i] ? s_wdata[8*i+:8] : value[8*i+:8];
    end
    if (has_address && (has_data || fault == 3)) begin
      {has_address, has_data, s_bvalid, s_bresp} <= {3'b001, is_mapped && fault != 9 ? 2'd0 : 2'd2};
      if (is_mapped) value <= data;
    end
    if (s_arvalid && s_arready) {s_rvalid, s_rdata, s_rresp} <= {1'b1, value, s_araddr == 4 ? 2'd0 : 2'd3};
    if (fault == 7) s_rvalid <= 1;
    if (!aresetn) {has_address, has_data, value, s_bvalid, s_rvalid} <= {2'd0, WIDTH'(0), fault == 1, fault == 5};
  end
endmodule

// Each clock counts its edges since reset, and b_clk also sends eight beats. `strays` makes `noise`
// differ from one copy of the design to the next.
module two_clocks (input a_clk, b_clk, a_rst, b_rst_n, clk_en, strays,
    output reg [15:0] a_edges, b_edges, output reg [31:0] noise, unclocked, input [4095:0] wide,
    output [7:0] b_tdata, output b_tvalid, input b_tready);
  reg [3:0] sent;
  assign {b_tdata, b_tvalid} = {4'd0, sent, b_edges != 0 && sent < 8};
  always @(posedge a_clk) begin
    a_edges <= a_rst ? 0 : a_edges + 16'(clk_en);
    noise <= strays ? $c32("rand()") : wide[31:0];
  end
  always @(posedge strays or negedge b_rst_n) unclocked <= b_rst_n ? 1 : 0;
  always @(posedge b_clk) begin
    b_edges <= b_rst_n ? b_edges + 1 : 0;
    sent <= b_rst_n ? sent + 4'(b_tvalid && b_tready) : 0;
  end
endmodule
