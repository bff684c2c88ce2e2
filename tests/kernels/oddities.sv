// One kernel with many odd ports. Each test binds some of them, and the rest are drained.
//
// Once started, each `*_meta` stream asks for three writes of `len` bytes to node 1, and each
// `*_data` stream carries their bytes. Byte i of write n is i + n.
`define OUT(name, bytes) \
    output logic [8*(bytes)-1:0] name``_tdata, output logic [(bytes)-1:0] name``_tkeep, \
    output logic name``_tlast, output logic name``_tvalid, input logic name``_tready
`define PINS(name) name``_tdata, name``_tkeep, name``_tlast, name``_tvalid, name``_tready

module oddities (
    input  logic         clk,
    input  logic         rst_n,
    input  logic         clk_2,
    input  logic         rst_n_2,
    input  logic         fast,
    input  logic         fast_reset,
    input  logic         ap_start,
    output logic         ap_ready,
    output logic         ap_done,
    input  logic         sends,
    input  logic [ 10:0] len,
    input  logic [  2:0] bug,
    `OUT(whole_meta, 32),
    `OUT(narrow_meta, 8),
    `OUT(short_meta, 20),
    `OUT(byte_data, 1),
    `OUT(narrow_data, 8),
    `OUT(odd_data, 24),
    `OUT(whole_data, 64),
    `OUT(wide_data, 128),
    output logic [ 63:0] bare_data_tdata,
    output logic         bare_data_tvalid,
    input  logic         bare_data_tready,
    output logic [ 63:0] keepless_data_tdata,
    output logic         keepless_data_tlast,
    output logic         keepless_data_tvalid,
    input  logic         keepless_data_tready,
    output logic [ 47:0] flat_tdata,
    output logic [  5:0] flat_tkeep,
    output logic [  1:0] flat_tlast,
    output logic [  1:0] flat_tvalid,
    input  logic [  1:0] flat_tready,
    output logic [ 63:0] array_tdata   [2],
    output logic [  7:0] array_tkeep   [2],
    output logic         array_tlast   [2],
    output logic         array_tvalid  [2],
    input  logic         array_tready  [2],
    input  logic [ 63:0] status_tdata,
    input  logic         status_tvalid,
    output logic         status_tready,
    // Gives each value back with a `k` that skips.
    input  logic [ 31:0] value_tdata,
    input  logic         value_tvalid,
    output logic         value_tready,
    output logic [ 63:0] echo_tdata,
    output logic         echo_tvalid,
    input  logic         echo_tready,
    // One beat, in cycle 1,000 after reset: the cycles of `clk_2` and `fast`, then status beats and starts.
    output logic [ 63:0] report_TDATA,
    output logic [  3:0] report_TDEST,
    output logic [ 69:0] report_TUSER,
    output logic         report_TVALID,
    input  logic         report_TREADY
);
  localparam logic [2:0] DestMoves = 1, NeverDone = 2, WrongEcho = 3, NoData = 4, NoRequests = 5;
  localparam logic [2:0] ShortData = 6, ReportsForEver = 7;

  logic started;
  logic [15:0] cycles, second_cycles, fast_cycles, status_beats, starts;
  wire asks = started && sends && bug != NoRequests;
  wire gives = started && sends && bug != NoData;

  packets #(32, 1) whole_meta (clk, rst_n, asks, len, `PINS(whole_meta));
  packets #(8, 1) narrow_meta (clk, rst_n, asks, len, `PINS(narrow_meta));
  packets #(20, 1) short_meta (clk, rst_n, asks, len, `PINS(short_meta));
  packets #(1) byte_data (clk, rst_n, gives, len, `PINS(byte_data));
  packets #(8) narrow_data (clk, rst_n, gives, len, `PINS(narrow_data));
  packets #(24) odd_data (clk, rst_n, gives, len, `PINS(odd_data));
  packets #(64) whole_data (clk, rst_n, gives, len, `PINS(whole_data));
  packets #(128) wide_data (clk, rst_n, gives, len, `PINS(wide_data));
  packets #(8) bare_data (clk, rst_n, gives, len, bare_data_tdata, , , bare_data_tvalid, bare_data_tready);
  packets #(8) keepless_data (clk, rst_n, gives, bug == ShortData ? len - 11'd8 : len,
                              keepless_data_tdata, , keepless_data_tlast, keepless_data_tvalid,
                              keepless_data_tready);
  for (genvar i = 0; i < 2; i++) begin : lanes
    packets #(3) flat (clk, rst_n, gives && i == 1, len, flat_tdata[24*i+:24], flat_tkeep[3*i+:3],
                       flat_tlast[i], flat_tvalid[i], flat_tready[i]);
    packets #(8) array (clk, rst_n, gives && i == 1, len, array_tdata[i], array_tkeep[i],
                        array_tlast[i], array_tvalid[i], array_tready[i]);
  end

  assign ap_ready = ap_start && cycles[3:0] == 4'd0;
  assign ap_done = cycles == 16'd2000 && bug != NeverDone;
  assign status_tready = 1'b1;
  assign value_tready = !echo_tvalid;
  assign report_TUSER = {1'b1, 69'd5};

  always_ff @(posedge clk_2) second_cycles <= rst_n_2 ? second_cycles + 16'd1 : 16'd0;
  always_ff @(posedge fast) fast_cycles <= fast_reset ? 16'd0 : fast_cycles + 16'd1;

  always_ff @(posedge clk) begin
    if (cycles != '1) cycles <= cycles + 16'd1;
    if (ap_ready) {started, starts} <= {1'b1, starts + 16'd1};
    if (status_tvalid) status_beats <= status_beats + 16'd1;

    if (echo_tready) echo_tvalid <= 1'b0;
    if (value_tvalid && value_tready) begin
      echo_tdata  <= {echo_tdata[63:32] + 32'd2, value_tdata ^ 32'(bug == WrongEcho)};
      echo_tvalid <= 1'b1;
    end

    if (report_TREADY && bug != ReportsForEver) report_TVALID <= 1'b0;
    if (cycles == 16'd1000)
      {report_TVALID, report_TDATA} <= {1'b1, starts, status_beats, fast_cycles, second_cycles};
    if (bug == DestMoves) report_TDEST <= report_TDEST + 4'd1;

    if (!rst_n) begin
      {started, cycles, status_beats, starts, echo_tvalid, echo_tdata, report_TVALID} <= '0;
      report_TDEST <= 4'd3;
    end
  end
endmodule

// Three packets: requests, or their data.
module packets #(
    parameter int Bytes = 8,
    parameter bit Requests = 0
) (
    input  logic               clk,
    input  logic               rst_n,
    input  logic               go,
    input  logic [       10:0] len,
    output logic [8*Bytes-1:0] tdata,
    output logic [  Bytes-1:0] tkeep,
    output logic               tlast,
    output logic               tvalid,
    input  logic               tready
);
  int packet, offset;
  wire [255:0] request = {101'd0, 32'(len), 48'h1000 + 48'(packet) * 48'h800, 48'd0, 24'd0, 3'd1};
  wire [31:0] length = Requests ? 20 : 32'(len);

  assign tvalid = go && packet < 3;
  assign tlast  = offset + Bytes >= length;
  for (genvar i = 0; i < Bytes; i++) begin : bytes
    assign tkeep[i] = Requests || offset + i < length;
    assign tdata[8*i+:8] = Requests ? request[8*((offset+i)%32)+:8] : 8'(offset + i + packet);
  end

  always_ff @(posedge clk) begin
    if (tvalid && tready) {packet, offset} <= tlast ? {packet + 32'd1, 32'd0} : {packet, offset + Bytes};
    if (!rst_n) {packet, offset} <= '0;
  end
endmodule
