// Executes decided slots in order (R10): gives each proposal the next `k`, and offers it to the
// kvstore.
//
// `executed_o` passes a slot only when the kvstore has taken all of its decisions, which is how a
// slow kvstore slows the cluster. After a restart, the slots below its base are no longer on chip,
// and are read from the log.
module ubft_executor
  import ubft_words_pkg::*;
  import ubft_pkg::*;
  import ubft_map_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t self_i,
    input window_t  window_i,
    input life_e    life_i,
    input logic     restart_i,  // the slots on chip start again at `base_i`
    input count_t   base_i,

    input  count_t                decided_i,
    input  logic                  decided_fast_i,     // the slot before `decided_i`, just now
    output count_t                executed_o,
    output count_t [Replicas-1:0] executed_batches_o, // each origin's next serial
    output wraps_t [Replicas-1:0] wraps_o,            // of that serial

    // For one cycle: it has executed a fence of ours, with this count of restarts.
    output logic      own_fence_o,
    output restarts_t fence_o,

    // Reads slot `executed_o`; the answer holds from the next cycle.
    output logic   fetch_o,
    input  batch_t batch_i,

    // The log in local memory.
    output logic   draining_o,  // the next slot must come from there
    output burst_t burst_o,
    input  logic   burst_ready_i,
    input  logic   rvalid_i,
    input  batch_t rdata_i,
    input  logic   rerror_i,

    // The kvstore: see `offer_t`.
    output decision_t decision_o,
    output logic      slowly_o,
    output logic      own_valid_o,
    input  logic      own_ready_i,
    output logic      remote_valid_o,
    input  logic      remote_ready_i
);
  typedef enum logic [2:0] {
    Idle,
    ReadLog,
    CheckSerial,
    Offer,
    PassFence,
    Release
  } state_e;

  state_e state_q;
  logic [2:0] next_q;  // the proposal after the one that is offered
  logic own_q, from_log_q, due;
  count_t base_q;
  batch_t logged_batch_q;
  logic [SlotWindow-1:0] fast_q;  // by slot: the fast path decided it

  logic [3:0] origin, size;
  count_t serial;

  assign origin = from_log_q ? logged_batch_q.origin : batch_i.origin;
  assign size   = from_log_q ? logged_batch_q.size : batch_i.size;
  assign serial = from_log_q ? logged_batch_q.serial : batch_i.serial;

  function automatic logic [31:0] value(logic [2:0] index);
    return from_log_q ? logged_batch_q.proposals[index].value : batch_i.proposals[index].value;
  endfunction

  assign due            = state_q == Idle && executed_o != decided_i && !restart_i;
  assign fetch_o        = due && !draining_o;
  assign own_valid_o    = state_q == Offer && own_q;
  assign remote_valid_o = state_q == Offer && !own_q;
  assign fence_o        = restarts_t'(decision_o.m);

  task automatic use_up(int serials);
    {wraps_o[int'(origin)], executed_batches_o[int'(origin)]} <=
        {wraps_o[int'(origin)], serial} + 48'(serials);
    state_q <= Release;
  endtask

  always_ff @(posedge clk_i) begin
    own_fence_o <= 1'b0;
    if (burst_ready_i) burst_o.valid <= 1'b0;
    if (decided_fast_i) fast_q[(decided_i-1)%SlotWindow] <= 1'b1;

    unique0 case (state_q)
      Idle:
      if (due) begin
        from_log_q <= draining_o;
        burst_o    <= '{valid: draining_o, address: log_line(window_i, executed_o), len: '0};
        state_q    <= draining_o ? ReadLog : CheckSerial;
      end
      ReadLog:
      if (rvalid_i) begin
        logged_batch_q <= rdata_i;
        state_q        <= rerror_i ? Idle : CheckSerial;
      end
      // A batch that is not its origin's next is skipped, and takes no `k`.
      CheckSerial: begin
        slowly_o     <= !fast_q[executed_o%SlotWindow];
        decision_o.m <= value(0);
        next_q       <= 3'd1;
        // R48: our kvstore did not propose the batches of an earlier life.
        own_q        <= origin == 4'(self_i) && takes_proposals(life_i);
        if (serial != executed_batches_o[int'(origin)]) state_q <= Release;
        else state_q <= size == FenceSize ? PassFence : Offer;
      end
      Offer:
      if (own_q ? own_ready_i : remote_ready_i) begin
        decision_o.k <= decision_o.k + 1;
        next_q       <= next_q + 1'b1;
        if (4'(next_q) != size) decision_o.m <= value(next_q);
        else use_up(1);
      end
      // R48
      PassFence: begin
        own_fence_o <= origin == 4'(self_i);
        use_up(FenceSerials);
      end
      Release: begin
        fast_q[executed_o%SlotWindow] <= 1'b0;
        if (executed_o + 1 == base_q) draining_o <= 1'b0;
        executed_o <= executed_o + 1;
        state_q    <= Idle;
      end
    endcase

    if (restart_i) begin
      base_q     <= base_i;
      draining_o <= ahead(base_i, executed_o + count_t'(state_q == Release));
    end

    if (!rst_ni) begin
      {draining_o, burst_o.valid, fast_q, wraps_o, own_fence_o} <= '0;
      state_q      <= Idle;
      executed_o   <= first_i;
      decision_o.k <= first_i;
      executed_batches_o <= {Replicas{first_i}};
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && state_q == CheckSerial) begin
      // R6
      decided_batch_is_well_formed : assert (size_is_legal(size) && origin < 4'(Replicas));
      // R10
      executes_only_what_is_decided : assert (ahead(decided_i, executed_o));
    end

  waits_for_output : cover property (@(posedge clk_i) rst_ni && own_valid_o && !own_ready_i);
  waits_for_remote_update :
  cover property (@(posedge clk_i) rst_ni && remote_valid_o && !remote_ready_i);
  k_wraps : cover property (@(posedge clk_i) rst_ni && state_q == Offer && decision_o.k == '1);
  drains_the_log : cover property (@(posedge clk_i) rst_ni && state_q == ReadLog);
`endif
endmodule
