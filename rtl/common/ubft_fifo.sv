// A first-word-fall-through queue with valid and ready on both sides.
//
// No combinational path joins the two sides, so a full queue refuses a word even while one leaves.
// It is a shift register: keep it shallow. Pointers into a RAM would be as cheap, but they keep
// moving under a steady load, and a simulator can skip only time in which the state repeats.
module ubft_fifo #(
    parameter int Width = 8,
    parameter int Depth = 4
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic             in_valid_i,
    output logic             in_ready_o,
    input  logic [Width-1:0] in_data_i,

    output logic             out_valid_o,
    input  logic             out_ready_i,
    output logic [Width-1:0] out_data_o
);
  localparam int IndexBits = $clog2(Depth);

  if (Depth < 2 || Depth != 1 << IndexBits) begin : gen_bad_depth
    $error("Depth must be a power of two, at least 2");
  end

  logic [Width-1:0] words_q[Depth];  // the newest first
  logic [IndexBits:0] used_q;
  logic [IndexBits-1:0] oldest_q;  // one less than `used_q`

  assign in_ready_o  = !used_q[IndexBits];
  assign out_valid_o = used_q != '0;
  assign out_data_o  = words_q[oldest_q];

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o) begin
      words_q[0] <= in_data_i;
      for (int i = 1; i < Depth; i++) words_q[i] <= words_q[i-1];
      if (!(out_valid_o && out_ready_i)) {used_q, oldest_q} <= {used_q + 1'b1, oldest_q + 1'b1};
    end else if (out_valid_o && out_ready_i) {used_q, oldest_q} <= {used_q - 1'b1, oldest_q - 1'b1};
    if (!rst_ni) begin
      used_q   <= '0;
      oldest_q <= '1;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni) begin
      never_overfull : assert (int'(used_q) <= Depth);
      points_at_the_oldest : assert (oldest_q == IndexBits'(used_q - 1'b1));
    end

  fills : cover property (@(posedge clk_i) rst_ni && !in_ready_o);
  takes_and_gives :
  cover property (@(posedge clk_i) rst_ni && in_valid_i && out_valid_o && out_ready_i);
`endif
endmodule
