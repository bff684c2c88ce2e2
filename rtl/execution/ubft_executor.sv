// Executes decided slots in order: gives each proposal the next `k` and offers it to the kvstore.
//
// A batch that is not its origin's next is skipped and takes no `k`. `executed_o` passes a slot
// only when all of its decisions have been taken, which is what slows the cluster to the kvstore.
module ubft_executor
  import ubft_words_pkg::*;
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t self_i,

    input  count_t decided_i,
    output count_t executed_o,
    output count_t executed_batches_o[Replicas],

    // Reads slot `executed_o`; the answer holds from the next cycle.
    output logic   fetch_o,
    input  batch_t batch_i,

    output decision_t decision_o,
    output logic      own_valid_o,
    input  logic      own_ready_i,
    output logic      remote_valid_o,
    input  logic      remote_ready_i
);
  typedef enum logic [1:0] {
    Idle,
    Inspect,
    Offer,
    Release
  } state_e;

  state_e state_q;
  logic [2:0] next_q;
  logic own_q;

  assign fetch_o        = state_q == Idle && executed_o != decided_i;
  assign own_valid_o    = state_q == Offer && own_q;
  assign remote_valid_o = state_q == Offer && !own_q;

  always_ff @(posedge clk_i) begin
    unique case (state_q)
      Idle: if (fetch_o) state_q <= Inspect;
      Inspect: begin
        decision_o.m <= batch_i.proposals[0].value;
        next_q       <= 3'd1;
        own_q        <= batch_i.origin == 4'(self_i);
        state_q      <= batch_i.serial == executed_batches_o[int'(batch_i.origin)] ? Offer : Release;
      end
      Offer:
      if (own_q ? own_ready_i : remote_ready_i) begin
        decision_o.k <= decision_o.k + 1;
        next_q       <= next_q + 1'b1;
        if (4'(next_q) != batch_i.size) decision_o.m <= batch_i.proposals[next_q].value;
        else begin
          executed_batches_o[int'(batch_i.origin)] <= batch_i.serial + 1;
          state_q <= Release;
        end
      end
      default: begin
        executed_o <= executed_o + 1;
        state_q    <= Idle;
      end
    endcase

    if (!rst_ni) begin
      state_q      <= Idle;
      executed_o   <= first_i;
      decision_o.k <= first_i;
      for (int origin = 0; origin < Replicas; origin++) executed_batches_o[origin] <= first_i;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && state_q == Inspect) begin
      decided_batch_is_well_formed :
      assert (size_is_legal(batch_i.size) && batch_i.origin < 4'(Replicas));
    end

  waits_for_output : cover property (@(posedge clk_i) rst_ni && own_valid_o && !own_ready_i);
  waits_for_remote_update :
  cover property (@(posedge clk_i) rst_ni && remote_valid_o && !remote_ready_i);
  k_wraps : cover property (@(posedge clk_i) rst_ni && state_q == Offer && decision_o.k == '1);
`endif
endmodule
