// A kernel that does little but wait, in many styles. It polls one word of memory, and says on
// `news` when that word changes or one of its timers ends. `habit` adds something that must keep it
// awake.
module napper (
    input  logic        clk,
    input  logic        fast,
    input  logic        rst_n,
    input  logic [ 2:0] habit,
    input  logic [19:0] interval,
    output logic        ap_done,
    output logic [ 7:0] news_tdata,
    output logic        news_tvalid,
    input  logic        news_tready,
    output logic [31:0] m_axi_araddr,
    output logic        m_axi_arvalid,
    input  logic        m_axi_arready,
    input  logic [31:0] m_axi_rdata,
    input  logic        m_axi_rvalid,
    output logic        m_axi_rready
);
  localparam logic [2:0] Counts = 1, ReadsTheTime = 2, Asserts = 3;
  localparam int FastLimit = 50_000;

  // Down to 0, with its next value in a process of its own.
  logic [19:0] left_q, left_d;
  always_comb begin
    left_d = left_q - 1'b1;
    if (left_q == 0) left_d = interval;
  end

  // Up to a parameter, on another clock.
  integer fast_q;
  logic fast_laps_q, seen_laps_q;
  always_ff @(posedge fast) begin
    fast_q <= FastLimit - 1 <= fast_q ? 0 : fast_q + 1;
    if (fast_q >= FastLimit - 1) fast_laps_q <= !fast_laps_q;
    if (!rst_n) {fast_q, fast_laps_q} <= '0;
  end

  // Round and round, one step in each poll.
  logic [9:0] wheel_q;
  logic [31:0] word_q, undeclared_q;
  logic waiting_q;
  logic [7:0] news;

  assign m_axi_araddr = 32'h100;
  assign m_axi_rready = 1'b1;
  assign ap_done = 1'b0;

  always_ff @(posedge clk) begin
    left_q <= left_d;
    seen_laps_q <= fast_laps_q;
    if (habit == Counts) undeclared_q <= undeclared_q + 1;

    if (m_axi_arready) m_axi_arvalid <= 1'b0;
    if (!waiting_q) {m_axi_arvalid, waiting_q} <= '1;
    if (m_axi_rvalid) begin
      word_q <= m_axi_rdata;
      wheel_q <= 10'(wheel_q + 10'd3);
      waiting_q <= 1'b0;
      if (rst_n && habit == Asserts) assert (0);
    end

    news = 8'({
      undeclared_q[14] && undeclared_q[13:0] == 0,
      m_axi_rvalid && m_axi_rdata != word_q,
      m_axi_rvalid && wheel_q == 10'd1000,
      seen_laps_q != fast_laps_q,
      left_q == 0
    });
    if (habit == ReadsTheTime) news[5] = $time / 4000 == 12_345;
    if (news_tready) news_tvalid <= 1'b0;
    if (news != 0 && !news_tvalid) {news_tvalid, news_tdata} <= {1'b1, news};

    if (!rst_n) begin
      left_q <= interval;
      {wheel_q, word_q, undeclared_q} <= '0;
      {waiting_q, seen_laps_q, m_axi_arvalid, news_tvalid} <= '0;
    end
  end
endmodule

// A class gets a C++ header of an unusual shape.
package napper_pkg;
  class unused;
    int value;
  endclass
endpackage
