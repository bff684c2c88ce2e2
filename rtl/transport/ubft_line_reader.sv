// Turns polled memory into messages: each ring's lines once and in order, each cell when it is new.
//
// A line that is absent, stale, torn or answered with an error is dropped, and polled again.
// `valid_o` has no ready. Instead each lane's owner gives limits, and nothing outside them is
// delivered.
module ubft_line_reader
  import ubft_pkg::*;
  import ubft_map_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input count_t   first_i,
    input replica_t self_i,
    input tail_t    tail_i,

    // From the slow path: see `settled_t`.
    input replica_t leader_i,
    input view_t    view_i,
    input logic     locking_i,
    input logic     restart_i,  // takes the broadcasts' rings back to `base_i`
    input count_t   base_i,

    // The limits of lane `lane_o`, in the same cycle: see ubft_poller. Only a restart lowers them.
    output lane_t        lane_o,
    input  count_t       floor_i,
    input  count_t       room_i,
    input  count_t       stored_i,
    input  replica_set_t witnesses_i,

    output logic     valid_o,   // for one cycle
    output replica_t origin_o,  // of a REQUEST or its echo
    output replica_t sender_o,
    output message_t message_o,

    // Local memory: see `read_reply_t`.
    output burst_t burst_o,
    input  logic   burst_ready_i,
    input  logic   rvalid_i,
    input  line_t  rdata_i,
    input  logic   rerror_i,
    input  logic   rlast_i
);
  localparam int ReadsInFlight = 32;

  // Rows of a power of two, so that finding a ring takes no multiplier.
  localparam int unsigned Row = 1 << $clog2(Replicas);
  typedef count_t [Replicas+1:0][Row-1:0] heads_t;
  heads_t heads_q;  // each ring's next line, by lane and sender
  replica_t visited_sender;
  logic poll_valid, poll_ready, answer_is_due, skip;
  logic epoch_q;  // flips at each restart, so that a poll from before it is dropped
  count_t skip_to;
  poll_t poll, answered, copied_poll_q, checked_poll_q;
  lane_t delivered_lane_q;

  ubft_poller #(
      .Replicas(Replicas)
  ) u_poller (
      .clk_i,
      .rst_ni,
      .self_i,
      .leader_i,
      .tail_i,
      .restart_i,
      .epoch_i           (epoch_q),
      .lane_o,
      .sender_o          (visited_sender),
      .head_i            (heads_q[int'(lane_o)][32'(visited_sender)%Row]),
      .floor_i,
      .room_i,
      .stored_i,
      .witnesses_i,
      .delivered_i       (valid_o),
      .delivered_lane_i  (delivered_lane_q),
      .delivered_sender_i(sender_o),
      .poll_valid_o      (poll_valid),
      .poll_ready_i      (poll_ready),
      .poll_o            (poll),
      .skip_o            (skip),
      .skip_to_o         (skip_to),
      .burst_o,
      .burst_ready_i
  );

  // All reads share one ID, so answers come in order.
  ubft_fifo #(
      .Width($bits(poll_t)),
      .Depth(ReadsInFlight)
  ) u_polls (
      .clk_i,
      .rst_ni,
      .in_valid_i (poll_valid),
      .in_ready_o (poll_ready),
      .in_data_i  (poll),
      .out_valid_o(answer_is_due),
      .out_ready_i(rvalid_i && rlast_i),
      .out_data_o (answered)
  );

  // Three stages: copy the line, check it unless it is stale, deliver it.
  logic copied_q, fresh, checked_q, whole_q, wanted_q;
  line_t copied_line_q;
  message_t checked_message_q;
  broadcast_t copied_broadcast;
  logic unused;

  assign copied_broadcast = copied_line_q.message.body;
  assign unused = ^{copied_broadcast.topic, copied_broadcast.batch, checked_poll_q};

  // Choosing a ring's head and comparing a line's number with it is a long path. So each stage also
  // holds its ring decoded, as one bit per ring.
  typedef logic [(Replicas+2)*Row-1:0] rings_t;
  rings_t copied_ring_q, checked_ring_q;

  // If this were inlined, a newer Verilator would work it out in every cycle.
  function automatic count_t head_of(rings_t ring, heads_t heads);
    /* verilator no_inline_task */
    count_t head = '0;
    for (int lane = 0; lane < Replicas + 2; lane++) begin
      for (int sender = 0; sender < Replicas; sender++) begin
        head |= ring[lane*Row+sender] ? heads[lane][sender] : '0;
      end
    end
    return head;
  endfunction

  function automatic logic is_whole();
    return copied_line_q.stamp == stamp_of(copied_line_q.message.number, copied_broadcast.view);
  endfunction

  // R13: a line must be below its lane's limit. R4: a LOCK or LOCKED must name our log view.
  function automatic logic is_wanted();
    return ahead(copied_poll_q.limit, copied_line_q.message.number) &&
        (copied_poll_q.lane != ctb_lane(Replicas) || copied_broadcast.view == view_i);
  endfunction

  // A cell may skip versions, so it only has to be fresh. R14, R22: we take a LOCK or LOCKED only
  // while we may lock.
  function automatic logic is_next(int lane, count_t head);
    if (lane == int'(cell_lane(Replicas))) return 1'b1;
    return wanted_q && head == checked_message_q.number &&
        (lane != int'(ctb_lane(Replicas)) || (locking_i && checked_poll_q.epoch == epoch_q));
  endfunction

  // A line below its ring's head is stale: we have delivered it before. Of a cell, only the last
  // version is, since a peer that is restarted counts its versions from the first again.
  function automatic logic is_stale(count_t head, count_t number);
    return copied_poll_q.kind == KindPromises ? is_level(head, number + 1) : ahead(head, number);
  endfunction

  always_comb begin
    fresh = 1'b0;
    if (copied_q) fresh = !is_stale(head_of(copied_ring_q, heads_q), copied_line_q.message.number);
  end

  always_ff @(posedge clk_i) begin
    copied_q <= 1'b0;
    if (rvalid_i) begin
      if (!rerror_i && rdata_i.message.kind == answered.kind) begin
        copied_q      <= 1'b1;
        copied_line_q <= rdata_i;
        copied_poll_q <= answered;
        copied_ring_q <= rings_t'(1) << (answered.lane * Row + 32'(answered.sender) % Row);
      end
    end

    if (!rst_ni) copied_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    checked_q <= fresh;
    if (fresh) begin
      checked_message_q <= copied_line_q.message;
      checked_poll_q    <= copied_poll_q;
      checked_ring_q    <= copied_ring_q;
      whole_q           <= is_whole();
      wanted_q          <= is_wanted();
    end

    if (!rst_ni) checked_q <= 1'b0;
  end

  // Each ring compares the line with its own head, which is shallower than choosing a head first.
  always_ff @(posedge clk_i) begin
    automatic rings_t taken = '0;  // the line's ring, if it takes the line
    if (checked_q && whole_q) begin
      for (int lane = 0; lane < Replicas + 2; lane++) begin
        for (int sender = 0; sender < Replicas; sender++) begin
          if (checked_ring_q[lane*Row+sender]) begin
            taken[lane*Row+sender] = is_next(lane, heads_q[lane][sender]);
          end
        end
      end
    end

    valid_o <= 1'b0;
    if (skip) heads_q[int'(poll.lane)][32'(poll.sender)%Row] <= skip_to;
    if (taken != '0) begin
      for (int lane = 0; lane < Replicas + 2; lane++) begin
        for (int sender = 0; sender < Replicas; sender++) begin
          if (taken[lane*Row+sender]) heads_q[lane][sender] <= checked_message_q.number + 1;
        end
      end
      valid_o          <= 1'b1;
      delivered_lane_q <= checked_poll_q.lane;
      sender_o         <= checked_poll_q.sender;
      message_o        <= checked_message_q;
    end
    if (restart_i) begin
      epoch_q <= !epoch_q;
      for (int sender = 0; sender < Replicas; sender++) heads_q[Replicas][sender] <= base_i;
    end

    if (!rst_ni) begin
      {valid_o, epoch_q} <= '0;
      for (int lane = 0; lane < Replicas + 2; lane++) begin
        for (int sender = 0; sender < Replicas; sender++) heads_q[lane][sender] <= first_i;
      end
    end
  end

  assign origin_o = replica_t'(delivered_lane_q);

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && rvalid_i) begin
      answer_has_a_read : assert (answer_is_due);
    end

  drops_a_torn_line : cover property (@(posedge clk_i) rst_ni && checked_q && !whole_q);
  drops_a_stale_line : cover property (@(posedge clk_i) rst_ni && copied_q && !fresh);
  drops_an_error : cover property (@(posedge clk_i) rst_ni && rvalid_i && rerror_i);
`endif
endmodule
