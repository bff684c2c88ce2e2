// A first-word-fall-through queue with valid and ready on both sides.
//
// No combinational path joins the two sides, so a full queue refuses a word even while one leaves.
// It infers distributed RAM: keep it shallow.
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

  logic [Width-1:0] words_q[Depth];
  logic [IndexBits:0] write_q, read_q, used;

  assign used        = write_q - read_q;
  assign in_ready_o  = !used[IndexBits];
  assign out_valid_o = write_q != read_q;
  assign out_data_o  = words_q[read_q[IndexBits-1:0]];

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_ready_o) begin
      words_q[write_q[IndexBits-1:0]] <= in_data_i;
      write_q <= write_q + 1'b1;
    end
    if (out_valid_o && out_ready_i) read_q <= read_q + 1'b1;
    if (!rst_ni) begin
      write_q <= '0;
      read_q  <= '0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni) begin
      never_overfull : assert (int'(used) <= Depth);
    end

  fills : cover property (@(posedge clk_i) rst_ni && !in_ready_o);
  takes_and_gives :
  cover property (@(posedge clk_i) rst_ni && in_valid_i && out_valid_o && out_ready_i);
`endif
endmodule
