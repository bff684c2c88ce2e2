// Replica 0 numbers one proposal at a time, tells the others, and waits until all have it. That
// tolerates no fault, not even a torn write.
//
// Each sender has 256 bytes at each receiver. A message is a value and then a tag of its origin and
// a count. Proposals and orders go to offset 0, and acknowledgements to offset 8.
`timescale 1 ns / 1 ps

module sequencer_kernel (
    input  wire         ap_clk,
    input  wire         ap_rst,
    output wire         ap_idle,
    input  wire         ap_start,
    input  wire   [2:0] replica,
    input  wire   [2:0] replicas,
    input  wire  [47:0] mailboxes,
    input  wire  [63:0] input_r_TDATA,
    input  wire         input_r_TVALID,
    output wire         input_r_TREADY,
    output wire [255:0] output_r_TDATA,
    output wire         output_r_TVALID,
    input  wire         output_r_TREADY,
    output wire [255:0] remoteUpdate_TDATA,
    output wire         remoteUpdate_TVALID,
    input  wire         remoteUpdate_TREADY,
    output wire [255:0] m_axis_tx_meta_TDATA,
    output wire  [31:0] m_axis_tx_meta_TKEEP,
    output wire         m_axis_tx_meta_TLAST,
    output wire         m_axis_tx_meta_TVALID,
    input  wire         m_axis_tx_meta_TREADY,
    output wire [511:0] m_axis_tx_data_TDATA,
    output wire  [63:0] m_axis_tx_data_TKEEP,
    output wire         m_axis_tx_data_TLAST,
    output wire         m_axis_tx_data_TVALID,
    input  wire         m_axis_tx_data_TREADY,
    input  wire [511:0] s_axis_tx_status_TDATA,
    input  wire         s_axis_tx_status_TVALID,
    output wire         s_axis_tx_status_TREADY,
    output wire  [63:0] m_axi_gmem_ARADDR,
    output wire   [7:0] m_axi_gmem_ARLEN,
    output wire   [2:0] m_axi_gmem_ARSIZE,
    output wire   [1:0] m_axi_gmem_ARBURST,
    output wire         m_axi_gmem_ARVALID,
    input  wire         m_axi_gmem_ARREADY,
    input  wire  [31:0] m_axi_gmem_RDATA,
    input  wire         m_axi_gmem_RVALID,
    output wire         m_axi_gmem_RREADY
);
  localparam IDLE = 0, WAIT_FOR_STACK = 1, CHOOSE = 2, TAKE = 3, LOOK = 4, LOOKED = 5, FETCHED = 6,
             ORDER = 7, COLLECT = 8, COLLECTED = 9, DELIVER = 10, READ = 11, SEND = 12;

  reg [3:0] state, after;  // READ and SEND go on to `after`
  reg [2:0] peer, origin, turn;
  reg [31:0] value, word, k;
  reg [23:0] heard[0:7];  // the count of each sender's last message
  reg [23:0] proposed;
  reg undecided;

  reg [47:0] address;
  reg [23:0] qpn;
  reg [31:0] tag;
  reg arvalid, meta_valid, data_valid;

  reg [23:0] qpn_rom[0:7];
  initial $readmemh("./sequencer_qpn_rom.dat", qpn_rom);

  initial begin
    #0 state = IDLE;
    #0 arvalid = 1'b0;
  end

  wire leads = replica == 3'd0;
  wire is_own = origin == replica;
  wire is_last_peer = peer == replicas - 3'd1;

  assign ap_idle = state == IDLE;
  assign input_r_TREADY = state == TAKE;
  assign output_r_TDATA = {192'd0, k, value};
  assign output_r_TVALID = state == DELIVER && is_own;
  assign remoteUpdate_TDATA = {192'd0, k, value};
  assign remoteUpdate_TVALID = state == DELIVER && !is_own;
  assign m_axis_tx_meta_TDATA = {101'd0, 32'd8, address, 48'd0, qpn, 3'd1};
  assign m_axis_tx_meta_TKEEP = {32{1'b1}};
  assign m_axis_tx_meta_TLAST = 1'b1;
  assign m_axis_tx_meta_TVALID = meta_valid;
  assign m_axis_tx_data_TDATA = {448'd0, tag, value};
  assign m_axis_tx_data_TKEEP = 64'hff;
  assign m_axis_tx_data_TLAST = 1'b1;
  assign m_axis_tx_data_TVALID = data_valid;
  assign s_axis_tx_status_TREADY = state != IDLE;
  assign m_axi_gmem_ARADDR = {16'd0, address};
  assign m_axi_gmem_ARLEN = 8'd0;
  assign m_axi_gmem_ARSIZE = 3'd2;
  assign m_axi_gmem_ARBURST = 2'd1;
  assign m_axi_gmem_ARVALID = arvalid;
  assign m_axi_gmem_RREADY = 1'b1;

  task read(input [2:0] sender, input [7:0] offset, input [3:0] next);
    begin
      address <= mailboxes + {37'd0, sender, offset};
      arvalid <= 1'b1;
      {state, after} <= {READ[3:0], next};
    end
  endtask

  task send(input [2:0] receiver, input [7:0] offset, input [31:0] new_tag, input [3:0] next);
    begin
      address <= mailboxes + {37'd0, replica, offset};
      qpn <= qpn_rom[receiver];
      tag <= new_tag;
      {meta_valid, data_valid} <= 2'b11;
      {state, after} <= {SEND[3:0], next};
    end
  endtask

  integer i;
  always @(posedge ap_clk) begin
    case (state)
      IDLE: if (ap_start) state <= WAIT_FOR_STACK;
      WAIT_FOR_STACK: if (s_axis_tx_status_TVALID) state <= CHOOSE;
      CHOOSE: begin
        // The leader serves each replica in turn. A follower has only itself and the leader.
        turn <= leads && turn != replicas - 3'd1 ? turn + 3'd1 : 3'd0;
        peer <= turn;
        if (turn == 3'd0 && input_r_TVALID && !undecided) state <= TAKE;
        else if (turn != replica) state <= LOOK;
      end
      TAKE: begin
        {value, origin, peer, undecided} <= {input_r_TDATA[31:0], replica, 3'd1, 1'b1};
        proposed <= proposed + 24'd1;
        if (leads) state <= ORDER;
        else send(3'd0, 8'd0, {5'd0, replica, proposed + 24'd1}, CHOOSE);
      end
      LOOK: read(peer, 8'd4, LOOKED);
      LOOKED:
      if (word[23:0] == heard[peer]) state <= CHOOSE;
      else begin
        {origin, heard[peer]} <= word[26:0];
        read(peer, 8'd0, FETCHED);
      end
      FETCHED: begin
        {value, peer} <= {word, 3'd1};
        state <= leads ? ORDER : DELIVER;
      end
      ORDER: begin
        peer <= is_last_peer ? 3'd1 : peer + 3'd1;
        send(peer, 8'd0, {5'd0, origin, k[23:0]}, is_last_peer ? COLLECT : ORDER);
      end
      COLLECT: read(peer, 8'd12, COLLECTED);
      COLLECTED: begin
        if (word == k) peer <= peer + 3'd1;
        state <= word == k && is_last_peer ? DELIVER : COLLECT;
      end
      DELIVER:
      if (is_own ? output_r_TREADY : remoteUpdate_TREADY) begin
        k <= k + 32'd1;
        if (is_own) undecided <= 1'b0;
        if (leads) state <= CHOOSE;
        else send(3'd0, 8'd8, k, CHOOSE);
      end
      READ: begin
        if (m_axi_gmem_ARREADY) arvalid <= 1'b0;
        if (m_axi_gmem_RVALID) {word, state} <= {m_axi_gmem_RDATA, after};
      end
      default: begin
        if (m_axis_tx_meta_TREADY) meta_valid <= 1'b0;
        if (m_axis_tx_data_TREADY) data_valid <= 1'b0;
        if (!meta_valid && !data_valid) state <= after;
      end
    endcase

    if (ap_rst) begin
      state <= IDLE;
      {turn, proposed, undecided, arvalid, meta_valid, data_valid} <= 31'd0;
      k <= 32'd1;
      for (i = 0; i < 8; i = i + 1) heard[i] <= 24'd0;
    end
  end
endmodule
