// Four replicated accounts, in the shape of SafarDB's kernels: the host loads operations into
// memory, raises ap_start, waits for ap_done and reads the balances back.
//
// An operation is a 32-bit word that adds its signed upper 30 bits to the account in its lower two.
// Additions commute, so the nodes converge without agreeing on an order. Each applies its own
// operations and writes them to every peer's log, and then applies those that it finds in its own.
//
// A log has 64 slots of 16 bytes for each sender: an operation, and 8 bytes on, a mark that says
// that it is there.
`timescale 1 ns / 1 ps

module accounts (
    input  wire         ap_clk,
    input  wire         ap_rst_n,
    input  wire         ap_start,
    output wire         ap_done,
    input  wire   [3:0] board_number,
    input  wire   [4:0] nodes,
    input  wire   [6:0] count,  // of operations at each node, from 1 to 64
    input  wire  [47:0] operations,
    input  wire  [47:0] log,
    input  wire  [47:0] balances,
    output wire [255:0] m_axis_tx_meta_TDATA,
    output wire  [31:0] m_axis_tx_meta_TKEEP,
    output wire         m_axis_tx_meta_TLAST,
    output wire         m_axis_tx_meta_TVALID,
    input  wire         m_axis_tx_meta_TREADY,
    output wire  [63:0] m_axis_tx_data_TDATA,
    output wire   [7:0] m_axis_tx_data_TKEEP,
    output wire         m_axis_tx_data_TLAST,
    output wire         m_axis_tx_data_TVALID,
    input  wire         m_axis_tx_data_TREADY,
    input  wire  [63:0] s_axis_tx_status_TDATA,
    input  wire         s_axis_tx_status_TVALID,
    output wire         s_axis_tx_status_TREADY,
    // Tells the stack which node's log is about to be read.
    output wire  [31:0] permission_switch_TDATA,
    output wire         permission_switch_TVALID,
    input  wire         permission_switch_TREADY,
    output wire  [47:0] m_axi_gmem_ARADDR,
    output wire         m_axi_gmem_ARVALID,
    input  wire         m_axi_gmem_ARREADY,
    input  wire  [31:0] m_axi_gmem_RDATA,
    input  wire         m_axi_gmem_RVALID,
    output wire         m_axi_gmem_RREADY,
    output wire  [47:0] m_axi_gmem_AWADDR,
    output wire   [7:0] m_axi_gmem_AWLEN,
    output wire         m_axi_gmem_AWVALID,
    input  wire         m_axi_gmem_AWREADY,
    output wire  [31:0] m_axi_gmem_WDATA,
    output wire         m_axi_gmem_WLAST,
    output wire         m_axi_gmem_WVALID,
    input  wire         m_axi_gmem_WREADY,
    input  wire         m_axi_gmem_BVALID,
    output wire         m_axi_gmem_BREADY
);
  localparam [3:0] IDLE = 0, READ_OWN = 1, PICK_RECEIVER = 2, SEND_REQUEST = 3, SEND_OPERATION = 4,
                   SEND_MARK = 5, PICK_SENDER = 6, SWITCH = 7, READ_MARK = 8, READ_OPERATION = 9,
                   WRITE_BALANCES = 10, DONE = 11;

  reg [3:0] state;
  reg [4:0] peer;
  reg [6:0] index;
  reg [31:0] operation;
  reg [31:0] balance[0:3];
  reg address_is_taken;
  reg [2:0] balances_written;

  wire is_last_index = index == count - 7'd1;
  wire [4:0] self = {1'b0, board_number};
  wire [4:0] peer_without_self = peer < self ? peer : peer - 5'd1;
  wire [23:0] qpn = {19'd0, self} * {19'd0, nodes - 5'd1} + {19'd0, peer_without_self};
  wire [47:0] slot_at_peer = log + {33'd0, self, index[5:0], 4'd0};
  wire [47:0] slot_of_peer = log + {33'd0, peer, index[5:0], 4'd0};
  wire reads = state == READ_OWN || state == READ_MARK || state == READ_OPERATION;

  assign ap_done = state == DONE;
  assign m_axis_tx_meta_TDATA = {101'd0, 32'd16, slot_at_peer, 48'd0, qpn, 3'd1};
  assign m_axis_tx_meta_TKEEP = {32{1'b1}};
  assign m_axis_tx_meta_TLAST = 1'b1;
  assign m_axis_tx_meta_TVALID = state == SEND_REQUEST;
  assign m_axis_tx_data_TDATA = state == SEND_MARK ? 64'd1 : {32'd0, operation};
  assign m_axis_tx_data_TKEEP = 8'hff;
  assign m_axis_tx_data_TLAST = state == SEND_MARK;
  assign m_axis_tx_data_TVALID = state == SEND_OPERATION || state == SEND_MARK;
  assign s_axis_tx_status_TREADY = 1'b1;
  assign permission_switch_TDATA = {27'd0, peer};
  assign permission_switch_TVALID = state == SWITCH;
  assign m_axi_gmem_ARADDR = state == READ_OWN ? operations + {39'd0, index, 2'd0} :
                             state == READ_MARK ? slot_of_peer + 48'd8 : slot_of_peer;
  assign m_axi_gmem_ARVALID = reads && !address_is_taken;
  assign m_axi_gmem_RREADY = 1'b1;
  assign m_axi_gmem_AWADDR = balances;
  assign m_axi_gmem_AWLEN = 8'd3;
  assign m_axi_gmem_AWVALID = state == WRITE_BALANCES && !address_is_taken;
  assign m_axi_gmem_WDATA = balance[balances_written[1:0]];
  assign m_axi_gmem_WLAST = balances_written == 3'd3;
  assign m_axi_gmem_WVALID = state == WRITE_BALANCES && balances_written != 3'd4;
  assign m_axi_gmem_BREADY = 1'b1;

  task apply(input [31:0] word);
    balance[word[1:0]] <= balance[word[1:0]] + {{2{word[31]}}, word[31:2]};
  endtask

  integer account;
  always @(posedge ap_clk) begin
    if (m_axi_gmem_ARVALID && m_axi_gmem_ARREADY || m_axi_gmem_AWVALID && m_axi_gmem_AWREADY)
      address_is_taken <= 1'b1;
    if (m_axi_gmem_RVALID || m_axi_gmem_BVALID) address_is_taken <= 1'b0;

    case (state)
      IDLE: if (ap_start) state <= READ_OWN;
      READ_OWN:
      if (m_axi_gmem_RVALID) begin
        apply(m_axi_gmem_RDATA);
        {operation, peer, state} <= {m_axi_gmem_RDATA, 5'd0, PICK_RECEIVER};
      end
      PICK_RECEIVER:
      if (peer == self) peer <= peer + 5'd1;
      else if (peer != nodes) state <= SEND_REQUEST;
      else if (is_last_index) {index, peer, state} <= {7'd0, 5'd0, PICK_SENDER};
      else {index, state} <= {index + 7'd1, READ_OWN};
      SEND_REQUEST: if (m_axis_tx_meta_TREADY) state <= SEND_OPERATION;
      SEND_OPERATION: if (m_axis_tx_data_TREADY) state <= SEND_MARK;
      SEND_MARK: if (m_axis_tx_data_TREADY) {peer, state} <= {peer + 5'd1, PICK_RECEIVER};
      PICK_SENDER:
      if (peer == self) peer <= peer + 5'd1;
      else state <= peer == nodes ? WRITE_BALANCES : SWITCH;
      SWITCH: if (permission_switch_TREADY) state <= READ_MARK;
      READ_MARK: if (m_axi_gmem_RVALID && m_axi_gmem_RDATA[0]) state <= READ_OPERATION;
      READ_OPERATION:
      if (m_axi_gmem_RVALID) begin
        apply(m_axi_gmem_RDATA);
        if (is_last_index) {index, peer, state} <= {7'd0, peer + 5'd1, PICK_SENDER};
        else {index, state} <= {index + 7'd1, READ_MARK};
      end
      WRITE_BALANCES: begin
        if (m_axi_gmem_WVALID && m_axi_gmem_WREADY) balances_written <= balances_written + 3'd1;
        if (m_axi_gmem_BVALID) state <= DONE;
      end
      DONE: {balances_written, state} <= {3'd0, IDLE};
      default: state <= IDLE;
    endcase

    if (!ap_rst_n) begin
      {state, index, address_is_taken, balances_written} <= {IDLE, 7'd0, 1'b0, 3'd0};
      for (account = 0; account < 4; account = account + 1) balance[account] <= 32'd0;
    end
  end
endmodule
