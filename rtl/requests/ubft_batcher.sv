// Gathers proposals into numbered batches (R1).
//
// A full batch closes at once. A partial one closes when the input pauses, if the pool has room and
// the batch before it left at least `GapCycles` ago. Unused proposals are zero.
//
// While we rejoin, it takes no proposals, and makes a fence for each serial that is next (R47).
module ubft_batcher
  import ubft_words_pkg::*;
  import ubft_pkg::*;
#(
    parameter int GapCycles = 64
) (
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t self_i,

    // From ubft_rejoiner.
    input life_e     life_i,
    input restarts_t restarts_i,
    input count_t    executed_i,  // the serial of our next batch to execute

    input  logic      proposal_valid_i,
    output logic      proposal_ready_o,
    input  proposal_t proposal_i,

    input  logic   room_i,         // the pool could hold this batch
    output logic   batch_valid_o,
    input  logic   batch_ready_i,
    output batch_t batch_o
);
  logic [$clog2(GapCycles+1)-1:0] gap_q;
  logic [3:0] size_q;
  proposal_t [BatchSize-1:0] proposals_q;
  count_t serial_q;

  assign proposal_ready_o = !batch_valid_o && takes_proposals(life_i);
  assign batch_o = '{size: size_q, origin: 4'(self_i), proposals: proposals_q, serial: serial_q};

  always_ff @(posedge clk_i) begin
    if (gap_q != '0) gap_q <= gap_q - 1'b1;

    if (batch_valid_o) begin
      if (batch_ready_i) begin
        batch_valid_o <= 1'b0;
        size_q        <= '0;
        proposals_q   <= '0;
        serial_q      <= serial_q + 1;
        gap_q         <= $bits(gap_q)'(GapCycles);
      end
    end else if (!takes_proposals(life_i)) begin
      if (ahead(executed_i, serial_q)) serial_q <= executed_i;
      else if (life_i == Rejoining && serial_q == executed_i) begin
        proposals_q[0].value <= 32'(restarts_i);
        size_q               <= FenceSize;
        batch_valid_o        <= 1'b1;
      end
    end else if (proposal_valid_i) begin
      for (int i = 0; i < BatchSize; i++) begin
        if (size_q == 4'(i)) proposals_q[i] <= proposal_i;
      end
      size_q        <= size_q + 1'b1;
      batch_valid_o <= size_q == 4'(BatchSize - 1);
    end else begin
      batch_valid_o <= size_q != '0 && gap_q == '0 && room_i;
    end

    if (!rst_ni) begin
      {batch_valid_o, size_q, gap_q} <= '0;
      proposals_q <= '0;
      serial_q    <= first_i;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && batch_valid_o) begin
      // R1
      batch_size_is_legal : assert (size_is_legal(size_q));
      // R47
      fences_only_to_rejoin : assert ((size_q == FenceSize) == (life_i == Rejoining));
    end

  closes_full :
  cover property (@(posedge clk_i) rst_ni && batch_valid_o && size_q == 4'(BatchSize));
  closes_partly_full :
  cover property (@(posedge clk_i) rst_ni && batch_valid_o && size_q == 4'd2);
  waits_for_room : cover property (@(posedge clk_i) rst_ni && batch_valid_o && !room_i);
`endif
endmodule
