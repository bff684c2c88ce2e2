// Shares `m_axi` among the core's readers and writers. A client's number is its AXI ID.
//
// The data does not pass through here: readers take it from the bus, and the core picks each
// write's line by `awid_o`. Answers are always taken, and go to the client that their ID names.
module ubft_memory_port
  import ubft_map_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    // The clients.
    input  burst_t [2:0]      reads_i,
    output read_reply_t       read_reply_o,
    input  line_write_t [1:0] writes_i,
    output write_reply_t      write_reply_o,

    // AXI's read channels.
    output logic [1:0] arid_o,
    output burst_t     ar_o,
    input  logic       arready_i,
    input  logic       rvalid_i,
    input  logic [1:0] rid_i,
    input  logic       rerror_i,
    input  logic       rlast_i,

    // AXI's write channels.
    output logic     awid_o,
    output logic     awvalid_o,
    output address_t awaddr_o,
    input  logic     awready_i,
    output logic     wvalid_o,
    input  logic     wready_i,
    input  logic     bvalid_i,
    input  logic     bid_i,
    input  logic     berror_i
);
  ubft_lease #(
      .Clients(3)
  ) u_reader (
      .clk_i,
      .rst_ni,
      .busy_i ({reads_i[2].valid, reads_i[1].valid, reads_i[0].valid}),
      .owner_o(arid_o)
  );

  assign ar_o = arid_o[1] ? reads_i[2] : arid_o[0] ? reads_i[1] : reads_i[0];
  assign read_reply_o = '{
          error: rerror_i,
          last: rlast_i,
          valid: 3'(rvalid_i) << rid_i,
          ready: 3'(arready_i) << arid_o
      };

  ubft_lease u_writer (
      .clk_i,
      .rst_ni,
      .busy_i ({writes_i[1].valid, writes_i[0].valid}),
      .owner_o(awid_o)
  );

  // Memory may take a write's address and its line in either order.
  logic address_taken_q, data_taken_q, write_ends;
  line_write_t write;

  assign write      = awid_o ? writes_i[1] : writes_i[0];
  assign awvalid_o  = write.valid && !address_taken_q;
  assign awaddr_o   = write.address;
  assign wvalid_o   = write.valid && !data_taken_q;
  assign write_ends = (address_taken_q || awready_i) && (data_taken_q || wready_i);
  assign write_reply_o = '{
          failed: berror_i,
          done: 2'(bvalid_i) << bid_i,
          ready: 2'(write_ends) << awid_o
      };

  always_ff @(posedge clk_i) begin
    if (awvalid_o && awready_i) address_taken_q <= 1'b1;
    if (wvalid_o && wready_i) data_taken_q <= 1'b1;
    if (write_ends) {address_taken_q, data_taken_q} <= '0;

    if (!rst_ni) {address_taken_q, data_taken_q} <= '0;
  end

`ifndef SYNTHESIS
  address_goes_first : cover property (@(posedge clk_i) rst_ni && address_taken_q);
  line_goes_first : cover property (@(posedge clk_i) rst_ni && data_taken_q);
`endif
endmodule
