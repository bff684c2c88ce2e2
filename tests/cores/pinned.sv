// The example's kernel with its scalars as pins, a reset that is active high, and a second master,
// 128 bits wide and without read channels, that writes one word once it is started.
module pinned (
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
    output wire         m_axi_gmem_RREADY,
    output wire  [15:0] note_awaddr,
    output wire         note_awvalid,
    input  wire         note_awready,
    output wire [127:0] note_wdata,
    output wire         note_wvalid,
    input  wire         note_wready,
    input  wire         note_bvalid,
    output wire         note_bready
);
  sequencer_kernel kernel (.*);

  logic address_sent, data_sent;
  assign note_awaddr = 16'h40;
  assign note_awvalid = ap_start && !address_sent;
  assign note_wdata = {`MARK, 117'd0, replica};
  assign note_wvalid = ap_start && !data_sent;
  assign note_bready = 1'b1;

  always_ff @(posedge ap_clk) begin
    address_sent <= !ap_rst && (address_sent || (note_awvalid && note_awready));
    data_sent    <= !ap_rst && (data_sent || (note_wvalid && note_wready));
  end

  output_moves :
  cover property (@(posedge ap_clk) !ap_rst && output_r_TVALID && output_r_TREADY);
  output_stalls :
  cover property (@(posedge ap_clk) !ap_rst && output_r_TVALID && !output_r_TREADY);
endmodule
