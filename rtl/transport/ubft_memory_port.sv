// Shares `m_axi` among the core's readers and writers. A client's number is its AXI ID.
//
// Writes are single lines, which the caller picks by `awid_o`.
// Answers are always taken, and go to the client that their ID names.
module ubft_memory_port
  import ubft_map_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  burst_t     read_i[3],
    output logic [2:0] read_ready_o,
    output logic [2:0] answer_o,

    input  logic [  1:0] write_i,  // held until both channels have taken it
    input  address_t     write_address_i[2],
    output logic [  1:0] write_ready_o,
    output logic [  1:0] written_o,

    output logic [1:0] arid_o,
    output burst_t     ar_o,
    input  logic       arready_i,
    input  logic       rvalid_i,
    input  logic [1:0] rid_i,

    output logic     awid_o,
    output logic     awvalid_o,
    output address_t awaddr_o,
    input  logic     awready_i,
    output logic     wvalid_o,
    input  logic     wready_i,
    input  logic     bvalid_i,
    input  logic     bid_i
);
  logic address_taken_q, data_taken_q, write_ends;

  ubft_lease #(
      .Clients(3)
  ) u_reader (
      .clk_i,
      .rst_ni,
      .busy_i ({read_i[2].valid, read_i[1].valid, read_i[0].valid}),
      .owner_o(arid_o)
  );

  assign ar_o         = read_i[arid_o];
  assign read_ready_o = 3'(arready_i) << arid_o;
  assign answer_o     = 3'(rvalid_i) << rid_i;

  ubft_lease u_writer (
      .clk_i,
      .rst_ni,
      .busy_i (write_i),
      .owner_o(awid_o)
  );

  assign awvalid_o     = write_i[awid_o] && !address_taken_q;
  assign awaddr_o      = write_address_i[awid_o];
  assign wvalid_o      = write_i[awid_o] && !data_taken_q;
  assign write_ends    = (address_taken_q || awready_i) && (data_taken_q || wready_i);
  assign write_ready_o = 2'(write_ends) << awid_o;
  assign written_o     = 2'(bvalid_i) << bid_i;

  always_ff @(posedge clk_i) begin
    if (awvalid_o && awready_i) address_taken_q <= 1'b1;
    if (wvalid_o && wready_i) data_taken_q <= 1'b1;
    if (!rst_ni || write_ends) {address_taken_q, data_taken_q} <= '0;
  end

`ifndef SYNTHESIS
  address_goes_first : cover property (@(posedge clk_i) rst_ni && address_taken_q);
  line_goes_first : cover property (@(posedge clk_i) rst_ni && data_taken_q);
`endif
endmodule
