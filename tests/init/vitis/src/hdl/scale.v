// The ports and the files of a kernel from Vitis, without any of its logic.
module scale (
    input ap_clk, ap_rst_n, ap_clk_2, ap_rst_n_2,
    output m_axi_gmem_ARVALID, input m_axi_gmem_ARREADY, output [63:0] m_axi_gmem_ARADDR,
    input m_axi_gmem_RVALID, output m_axi_gmem_RREADY, input [31:0] m_axi_gmem_RDATA,
    input s_axi_control_AWVALID, output s_axi_control_AWREADY, input [6:0] s_axi_control_AWADDR,
    input s_axi_control_WVALID, output s_axi_control_WREADY, input [31:0] s_axi_control_WDATA,
    output s_axi_control_BVALID, input s_axi_control_BREADY,
    input s_axi_control_ARVALID, output s_axi_control_ARREADY, input [6:0] s_axi_control_ARADDR,
    output s_axi_control_RVALID, input s_axi_control_RREADY, output [31:0] s_axi_control_RDATA,
    output log_out_TVALID, input log_out_TREADY, output [63:0] log_out_TDATA,
    output interrupt);
  scale_control_s_axi control (.ACLK(ap_clk));
  ila_scale ila (.clk(ap_clk), .probe0(m_axi_gmem_RDATA));
endmodule
