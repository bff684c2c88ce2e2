// Proves that ubft_unanimity's count never passes its own count or a voter's, steps by at most one,
// and does step when all of them are ahead. It starts anywhere, so this holds across the wrap.
//
// Assumes a reset in the first cycle, and that `own_i` does not fall behind the count, which is
// less than the block demands. Votes and voters change freely. `ahead` is taken as the definition
// of order: the solver is slow to see that another form means the same.
module unanimity_proof
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic         clk_i,
    input logic         rst_ni,
    input count_t       first_i,
    input count_t       own_i,
    input replica_set_t voters_i,
    input count_t       votes_i [Replicas]
);
  count_t count;

  ubft_unanimity #(
      .Replicas(Replicas)
  ) u_unanimity (
      .*,
      .count_o(count)
  );

  replica_set_t votes_ahead;  // a voter that is no replica has no vote

  always_comb begin
    votes_ahead = '0;
    for (int voter = 0; voter < Replicas; voter++) begin
      votes_ahead[voter] = ahead(votes_i[voter], count);
    end
  end

  logic started_q = 1'b0;
  logic running_q, own_ahead_q, voters_ahead_q, stepped;
  count_t count_q, own_q;

  always_ff @(posedge clk_i) begin
    started_q      <= 1'b1;
    running_q      <= rst_ni;
    count_q        <= rst_ni ? count : first_i;
    own_q          <= rst_ni ? own_i : first_i;
    own_ahead_q    <= ahead(own_i, count);
    voters_ahead_q <= (voters_i & ~votes_ahead) == '0;
  end

  assign stepped = count != count_q;

  always_comb
    if (!started_q) begin
      starts_in_reset : assume (!rst_ni);
    end else begin
      // This cannot hide an overshoot: `never_passes_own` looks at the previous cycle's `own_i`.
      own_does_not_fall_behind : assume (!rst_ni || !ahead(count, own_i));

      starts_at_first : assert (running_q || !stepped);
      steps_by_one : assert (!stepped || count == count_q + 1);
      never_passes_own : assert (!ahead(count, own_q));
      never_passes_a_voter : assert (!stepped || voters_ahead_q);
      steps_when_all_are_ahead : assert (stepped || !(running_q && own_ahead_q && voters_ahead_q));

      steps_across_the_wrap : cover (count_q == '1 && count == '0);
      waits_for_a_voter : cover (running_q && own_ahead_q && !stepped);
      waits_for_own : cover (running_q && voters_ahead_q && !stepped);
    end
endmodule
