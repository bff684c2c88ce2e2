// One uBFT replica. docs/interface.md describes the ports and docs/protocol.md what is behind them.
//
// Hold `rst_n` low for at least two cycles, with `replica_id` and `first_k` already steady.
module ubft_core
  import ubft_words_pkg::*;
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic       clk,
    input logic       rst_n,
    input logic [2:0] replica_id,

    // Internal. Every counter starts here, so that tests can reach the wrap; tie it to 0.
    input logic [31:0] first_k,

    input  logic [63:0] input_tdata,
    input  logic        input_tvalid,
    output logic        input_tready,

    output logic [255:0] output_tdata,
    output logic         output_tvalid,
    input  logic         output_tready,

    output logic [255:0] remoteUpdate_tdata,
    output logic         remoteUpdate_tvalid,
    input  logic         remoteUpdate_tready,

    output logic [255:0] m_axis_tx_meta_tdata,
    output logic [ 31:0] m_axis_tx_meta_tkeep,
    output logic         m_axis_tx_meta_tlast,
    output logic         m_axis_tx_meta_tvalid,
    input  logic         m_axis_tx_meta_tready,

    output logic [511:0] m_axis_tx_data_tdata,
    output logic [ 63:0] m_axis_tx_data_tkeep,
    output logic         m_axis_tx_data_tlast,
    output logic         m_axis_tx_data_tvalid,
    input  logic         m_axis_tx_data_tready,

    input  logic [511:0] s_axis_tx_status_tdata,
    input  logic         s_axis_tx_status_tvalid,
    output logic         s_axis_tx_status_tready,

    output logic [  3:0] m_axi_arid,
    output logic [ 63:0] m_axi_araddr,
    output logic [  7:0] m_axi_arlen,
    output logic [  2:0] m_axi_arsize,
    output logic [  1:0] m_axi_arburst,
    output logic         m_axi_arvalid,
    input  logic         m_axi_arready,
    input  logic [  3:0] m_axi_rid,
    input  logic [511:0] m_axi_rdata,
    input  logic [  1:0] m_axi_rresp,
    input  logic         m_axi_rlast,
    input  logic         m_axi_rvalid,
    output logic         m_axi_rready,

    output logic [  3:0] m_axi_awid,
    output logic [ 63:0] m_axi_awaddr,
    output logic [  7:0] m_axi_awlen,
    output logic [  2:0] m_axi_awsize,
    output logic [  1:0] m_axi_awburst,
    output logic         m_axi_awvalid,
    input  logic         m_axi_awready,
    output logic [511:0] m_axi_wdata,
    output logic [ 63:0] m_axi_wstrb,
    output logic         m_axi_wlast,
    output logic         m_axi_wvalid,
    input  logic         m_axi_wready,
    input  logic [  3:0] m_axi_bid,
    input  logic [  1:0] m_axi_bresp,
    input  logic         m_axi_bvalid,
    output logic         m_axi_bready
);
  if (Replicas < 3 || Replicas > MaxReplicas || Replicas % 2 == 0) begin : gen_bad_size
    $error("Replicas must be 3, 5 or 7");
  end

  decision_t decision;
  meta_t meta;
  logic [47:0] araddr;

  ubft_replica #(
      .Replicas(Replicas)
  ) u_replica (
      .clk_i           (clk),
      .rst_ni          (rst_n),
      .first_i         (first_k),
      .self_i          (replica_id),
      .proposal_valid_i(input_tvalid),
      .proposal_ready_o(input_tready),
      .proposal_i      (input_tdata),
      .decision_o      (decision),
      .own_valid_o     (output_tvalid),
      .own_ready_i     (output_tready),
      .remote_valid_o  (remoteUpdate_tvalid),
      .remote_ready_i  (remoteUpdate_tready),
      .meta_valid_o    (m_axis_tx_meta_tvalid),
      .meta_ready_i    (m_axis_tx_meta_tready),
      .meta_o          (meta),
      .data_valid_o    (m_axis_tx_data_tvalid),
      .data_ready_i    (m_axis_tx_data_tready),
      .data_o          (m_axis_tx_data_tdata),
      .arvalid_o       (m_axi_arvalid),
      .arready_i       (m_axi_arready),
      .araddr_o        (araddr),
      .arlen_o         (m_axi_arlen),
      .rvalid_i        (m_axi_rvalid),
      .rdata_i         (m_axi_rdata),
      .rerror_i        (m_axi_rresp[1]),
      .rlast_i         (m_axi_rlast)
  );

  assign output_tdata = 256'(decision);
  assign remoteUpdate_tdata = 256'(decision);

  // Every request and every write is one whole beat.
  assign m_axis_tx_meta_tdata = 256'(meta);
  assign {m_axis_tx_meta_tkeep, m_axis_tx_meta_tlast} = '1;
  assign {m_axis_tx_data_tkeep, m_axis_tx_data_tlast} = '1;

  // Real stacks send no status, or one beat at start-up, so nothing may depend on it.
  assign s_axis_tx_status_tready = 1'b1;

  assign m_axi_arid = '0;
  assign m_axi_araddr = 64'(araddr);
  assign m_axi_arsize = 3'd6;  // 64 bytes
  assign m_axi_arburst = 2'b01;  // INCR
  assign m_axi_rready = 1'b1;

  // The fast path keeps its state on chip and never writes to local memory.
  assign {m_axi_awid, m_axi_awaddr, m_axi_awlen, m_axi_awsize, m_axi_awburst, m_axi_awvalid} = '0;
  assign m_axi_wdata = '0;
  assign {m_axi_wstrb, m_axi_wlast, m_axi_wvalid} = '0;
  assign m_axi_bready = 1'b1;

  logic unused;
  assign unused = ^{s_axis_tx_status_tdata, s_axis_tx_status_tvalid, m_axi_rid, m_axi_rresp[0],
                    m_axi_awready, m_axi_wready, m_axi_bid, m_axi_bresp, m_axi_bvalid};
endmodule
