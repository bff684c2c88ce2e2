// Proves that ubft_fifo loses, repeats and reorders no word, is ready exactly when it is not full
// and valid exactly when it is not empty, and holds its output during a stall.
//
// Assumes only a reset in the first cycle.
module fifo_proof #(
    parameter int Width = 4,
    parameter int Depth = 4
) (
    input logic             clk_i,
    input logic             rst_ni,
    input logic             in_valid_i,
    input logic [Width-1:0] in_data_i,
    input logic             out_ready_i,
    input logic             follow_i      // free, so what holds for the followed word holds for all
);
  typedef logic [$clog2(Depth):0] level_t;
  typedef logic [$clog2(Depth)-1:0] index_t;

  logic in_ready, out_valid, push, pop;
  logic [Width-1:0] out_data;

  ubft_fifo #(
      .Width(Width),
      .Depth(Depth)
  ) u_fifo (
      .clk_i,
      .rst_ni,
      .in_valid_i,
      .in_data_i,
      .out_ready_i,
      .in_ready_o (in_ready),
      .out_valid_o(out_valid),
      .out_data_o (out_data)
  );

  assign push = in_valid_i && in_ready;
  assign pop  = out_valid && out_ready_i;

  logic started_q = 1'b0;
  logic stalled_q, following_q;
  logic [Width-1:0] out_data_q, word_q;
  level_t level_q;
  level_t place_q;  // how many words must leave before the followed one

  always_ff @(posedge clk_i) begin
    started_q  <= 1'b1;
    stalled_q  <= out_valid && !out_ready_i;
    out_data_q <= out_data;
    level_q    <= level_q + level_t'(push) - level_t'(pop);
    if (!following_q) begin
      following_q <= push && follow_i;
      word_q      <= in_data_i;
      place_q     <= level_q - level_t'(pop);
    end else if (pop) begin
      following_q <= place_q != '0;
      place_q     <= place_q - 1'b1;
    end
    if (!rst_ni) begin
      stalled_q   <= 1'b0;
      following_q <= 1'b0;
      level_q     <= '0;
    end
  end

  always_comb
    if (!started_q) begin
      starts_in_reset : assume (!rst_ni);
    end else begin
      never_overfull : assert (level_q <= level_t'(Depth));
      ready_unless_full : assert (in_ready == (level_q != level_t'(Depth)));
      valid_unless_empty : assert (out_valid == (level_q != '0));
      holds_in_a_stall : assert (!stalled_q || (out_valid && out_data == out_data_q));
      word_is_not_lost : assert (!following_q || place_q < level_q);
      word_leaves_in_turn : assert (!following_q || place_q != '0 || out_data == word_q);

      // A stall can hide a wrong state from the ports for any time, so induction must look inside.
      counts_match_level :
      assert (u_fifo.used_q == level_q && u_fifo.oldest_q == index_t'(level_q - 1'b1));
      word_is_stored :
      assert (!following_q || u_fifo.words_q[index_t'(u_fifo.oldest_q - place_q)] == word_q);

      refuses_a_word : cover (in_valid_i && !in_ready && stalled_q);
      follows_the_last_word : cover (following_q && place_q == level_t'(Depth - 1));
      word_leaves_as_one_enters : cover (following_q && place_q == '0 && pop && push);
    end
endmodule
