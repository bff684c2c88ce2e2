// Proves that ubft_round_robin grants only a requester, holds its grant without a pick, and grants
// a steady requester within `Width` picks.
//
// Assumes a reset in the first cycle, and a pick only while there is a request.
module round_robin_proof #(
    parameter  int Width     = 5,  // not a power of two, so some indices name no requester
    localparam int IndexBits = $clog2(Width)
) (
    input logic                 clk_i,
    input logic                 rst_ni,
    input logic [    Width-1:0] requests_i,
    input logic                 pick_i,
    input logic [IndexBits-1:0] watch_i      // free, so what holds for the watched holds for all
);
  logic [IndexBits-1:0] grant;

  ubft_round_robin #(
      .Width(Width)
  ) u_turns (
      .clk_i,
      .rst_ni,
      .requests_i,
      .pick_i,
      .grant_o(grant)
  );

  logic started_q = 1'b0;
  logic picked_q, idled_q;
  logic [Width-1:0] requests_q;
  logic [IndexBits-1:0] grant_q, watched_q;
  logic [IndexBits:0] missed, missed_q;  // picks in a row that passed over the watched request
  int between;  // indices whose turn comes before the watched one's

  always_comb begin
    missed = missed_q + picked_q;
    if (!requests_q[watched_q] || (picked_q && grant == watched_q)) missed = '0;
    between = int'(watched_q) - int'(grant) - 1 + (watched_q > grant ? 0 : Width);
  end

  always_ff @(posedge clk_i) begin
    started_q  <= 1'b1;
    picked_q   <= rst_ni && pick_i;
    idled_q    <= rst_ni && !pick_i;
    requests_q <= requests_i;
    grant_q    <= grant;
    missed_q   <= missed;
    if (!rst_ni) begin
      watched_q <= int'(watch_i) < Width ? watch_i : '0;
      missed_q  <= '0;
    end
  end

  always_comb
    if (!started_q) begin
      starts_in_reset : assume (!rst_ni);
    end else begin
      picks_with_a_request : assume (!pick_i || requests_i != '0);

      grant_is_in_range : assert (int'(grant) < Width);
      grants_a_requester : assert (!picked_q || requests_q[grant]);
      holds_without_a_pick : assert (!idled_q || grant == grant_q);
      granted_within_width_picks : assert (int'(missed) < Width);

      // Picks can be any time apart, so induction needs the reason for the bound.
      watched_is_in_range : assert (int'(watched_q) < Width);
      each_miss_comes_closer : assert (int'(missed) + between < Width);

      waits_the_longest : cover (int'(missed_q) == Width - 1 && picked_q && grant == watched_q);
      wraps_around : cover (picked_q && grant < grant_q);
      grants_the_same_again : cover (picked_q && grant == grant_q);
    end
endmodule
