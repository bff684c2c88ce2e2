// 0x00: ap_start in bit 0, ap_idle in bit 2. 0x10: replica. 0x18: replicas. 0x20: mailboxes.
`timescale 1 ns / 1 ps

module sequencer_control (
    input  wire         ap_clk,
    input  wire         ap_rst_n,
    input  wire         ap_idle,
    output wire         ap_start,
    output wire   [2:0] replica,
    output wire   [2:0] replicas,
    output wire  [47:0] mailboxes,
    input  wire   [5:0] AWADDR,
    input  wire         AWVALID,
    output wire         AWREADY,
    input  wire  [31:0] WDATA,
    input  wire         WVALID,
    output wire         WREADY,
    output wire   [1:0] BRESP,
    output wire         BVALID,
    input  wire         BREADY,
    input  wire   [5:0] ARADDR,
    input  wire         ARVALID,
    output wire         ARREADY,
    output wire  [31:0] RDATA,
    output wire   [1:0] RRESP,
    output wire         RVALID,
    input  wire         RREADY
);
  reg [31:0] registers[0:15];
  reg [5:0] address;
  reg has_address, bvalid, rvalid;
  reg [31:0] rdata;

  assign ap_start = registers[0][0];
  assign replica = registers[4][2:0];
  assign replicas = registers[6][2:0];
  assign mailboxes = {registers[9][15:0], registers[8]};

  assign AWREADY = !has_address && !bvalid;
  assign WREADY = has_address;
  assign BVALID = bvalid;
  assign BRESP = 2'd0;
  assign ARREADY = !rvalid;
  assign RVALID = rvalid;
  assign RDATA = rdata;
  assign RRESP = 2'd0;

  always @(posedge ap_clk) begin
    if (AWVALID && AWREADY) {has_address, address} <= {1'b1, AWADDR};
    if (WVALID && WREADY) begin
      registers[address[5:2]] <= WDATA;
      {has_address, bvalid} <= 2'b01;
    end
    if (BVALID && BREADY) bvalid <= 1'b0;

    if (ARVALID && ARREADY) begin
      rdata  <= ARADDR == 6'h00 ? {29'd0, ap_idle, 1'b0, ap_start} : registers[ARADDR[5:2]];
      rvalid <= 1'b1;
    end
    if (RVALID && RREADY) rvalid <= 1'b0;

    if (!ap_rst_n) begin
      {has_address, bvalid, rvalid} <= 3'd0;
      registers[0] <= 32'd0;
    end
  end
endmodule
