// Proves that ubft_unanimity's count moves in only two ways. It goes to the floor exactly when that
// is ahead or on a restart. Otherwise it steps by one exactly when it is enabled, and its own count
// and every voter's are ahead. It starts anywhere, so this holds across the wrap.
//
// Assumes only a reset in the first cycle. `ahead` is taken as the definition of order: the solver
// is slow to see that another form means the same.
module unanimity_proof
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic         clk_i,
    input logic         rst_ni,
    input count_t       first_i,
    input count_t       floor_i,
    input logic         restart_i,
    input logic         enable_i,
    input count_t       own_i,
    input replica_set_t voters_i,
    input count_t [Replicas-1:0] votes_i
);
  count_t count;

  ubft_unanimity #(
      .Replicas(Replicas)
  ) u_unanimity (
      .clk_i,
      .rst_ni,
      .first_i,
      .floor_i,
      .restart_i,
      .enable_i,
      .own_i,
      .voters_i,
      .votes_i,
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
  logic running_q, jumping_q, enabled_q, own_ahead_q, voters_ahead_q, counting, stepped;
  count_t count_q, floor_q;

  always_ff @(posedge clk_i) begin
    started_q      <= 1'b1;
    running_q      <= rst_ni;
    jumping_q      <= rst_ni && (restart_i || ahead(floor_i, count));
    enabled_q      <= enable_i;
    count_q        <= rst_ni ? count : first_i;
    floor_q        <= floor_i;
    own_ahead_q    <= ahead(own_i, count);
    voters_ahead_q <= (voters_i & ~votes_ahead) == '0;
  end

  assign counting = running_q && !jumping_q;
  assign stepped  = !jumping_q && count != count_q;

  always_comb
    if (!started_q) begin
      starts_in_reset : assume (!rst_ni);
    end else begin
      starts_at_first : assert (running_q || count == count_q);
      jumps_to_the_floor : assert (!jumping_q || count == floor_q);
      steps_by_one : assert (!stepped || count == count_q + 1);
      steps_only_when_enabled : assert (!stepped || enabled_q);
      never_passes_own : assert (!stepped || own_ahead_q);
      never_passes_a_voter : assert (!stepped || voters_ahead_q);
      steps_when_all_are_ahead :
      assert (stepped || !(counting && enabled_q && own_ahead_q && voters_ahead_q));

      steps_across_the_wrap : cover (stepped && count == '0);
      waits_for_a_voter : cover (counting && enabled_q && own_ahead_q && !stepped);
      waits_for_own : cover (counting && enabled_q && voters_ahead_q && !stepped);
      jumps_past_a_voter : cover (jumping_q && !voters_ahead_q && ahead(count, count_q));
      falls_on_a_restart : cover (jumping_q && ahead(count_q, count));
    end
endmodule
