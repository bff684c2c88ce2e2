// Counts, one step a cycle, up to the lowest of our own count and every voter's.
//
// It jumps up to `floor_i` whatever the votes. It falls only on `restart_i`, to the floor.
module ubft_unanimity
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic   clk_i,
    input logic   rst_ni,
    input count_t first_i,
    input count_t floor_i,
    input logic   restart_i,

    input  logic                  enable_i,  // votes count only while it is high
    input  count_t                own_i,
    input  replica_set_t          voters_i,  // the replicas whose votes are needed
    input  count_t [Replicas-1:0] votes_i,   // each is the first number not voted for
    output count_t                count_o
);
  function automatic logic all_are_ahead();
    replica_set_t missing = voters_i;
    for (int voter = 0; voter < Replicas; voter++) begin
      if (ahead(votes_i[voter], count_o)) missing[voter] = 1'b0;
    end
    return missing == '0;
  endfunction

  always_ff @(posedge clk_i) begin
    if (restart_i || ahead(floor_i, count_o)) count_o <= floor_i;
    else if (enable_i && ahead(own_i, count_o)) begin
      if (all_are_ahead()) count_o <= count_o + 1;
    end

    if (!rst_ni) count_o <= first_i;
  end

`ifndef SYNTHESIS
  waits_for_a_voter :
  cover property (@(posedge clk_i) rst_ni && ahead(own_i, count_o) && !all_are_ahead());
  wraps : cover property (@(posedge clk_i) rst_ni && count_o == '1 && own_i != count_o);
`endif
endmodule
